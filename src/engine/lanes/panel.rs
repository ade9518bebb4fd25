//! A panel's lanes, by where their men stand and by the goals that they attack and hold.

use super::vector::Lanes;
use crate::base::ones;

/// Sets of up to eight goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goals {
    /// Those of the other side that a set attacks.
    pub attacked: u8,
    /// Its own that it holds.
    pub held: u8,
}

/// The waiting sets of one panel.
pub struct Panel {
    /// The lanes that have a set. Only a tier's last panel has others.
    pub used: Lanes,
    /// For each square, as the mover sees it, the lanes with a man there.
    pub men_on: [Lanes; 64],
    /// For each set of goals, the lanes that hold them all, and the lanes that attack no others.
    holding: [Lanes; 256],
    attacking_only: [Lanes; 256],
    /// The goals that every lane attacks, and those that any lane holds.
    pub(super) bounds: Goals,
}

impl Panel {
    /// From each lane's set, as the mover sees it, and its goals.
    pub fn new(lanes: impl Iterator<Item = (u64, Goals)>) -> Box<Self> {
        let mut panel = Box::new(Self {
            used: Lanes::NONE,
            men_on: [Lanes::NONE; _],
            holding: [Lanes::NONE; _],
            attacking_only: [Lanes::NONE; _],
            bounds: Goals { attacked: u8::MAX, held: 0 },
        });
        for (lane, (set, goals)) in lanes.enumerate() {
            panel.used.insert(lane);
            ones(set).for_each(|square| panel.men_on[square].insert(lane));
            panel.holding[usize::from(goals.held)].insert(lane);
            panel.attacking_only[usize::from(goals.attacked)].insert(lane);
            panel.bounds.attacked &= goals.attacked;
            panel.bounds.held |= goals.held;
        }
        // So far each lane stands under its own goals alone. It spreads to subsets and supersets.
        for goal in (0..8).map(|nth| 1 << nth) {
            for lacking in (0..256).step_by(2 * goal).flat_map(|first| first..first + goal) {
                panel.holding[lacking] |= panel.holding[lacking | goal];
                panel.attacking_only[lacking | goal] |= panel.attacking_only[lacking];
            }
        }
        panel
    }

    /// The lanes with a man on one of these squares.
    #[inline(always)]
    pub fn on_any(&self, squares: u64) -> Lanes {
        let mut lanes = Lanes::NONE;
        for square in ones(squares) {
            lanes |= self.men_on[square];
        }
        lanes
    }

    /// The lanes that hold all these goals.
    #[inline(always)]
    pub fn holding(&self, goals: u8) -> Lanes {
        self.holding[usize::from(goals)]
    }

    /// The lanes that attack no goals but these.
    #[inline(always)]
    pub fn attacking_only(&self, goals: u8) -> Lanes {
        self.attacking_only[usize::from(goals)]
    }

    /// The lanes in which neither side threatens to win, against a set with these goals.
    #[inline(always)]
    pub(super) fn calm(&self, mover: Goals) -> Lanes {
        self.holding(mover.attacked) & self.attacking_only(mover.held)
    }
}
