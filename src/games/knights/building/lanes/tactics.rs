//! Threats and short wins, for 256 waiting sets at a time.

use crate::base::CpuPath;
use crate::engine::lanes::{Lanes, Panel, Prospects, Tactics};
use crate::games::knights::{Board, leaps, squares};

pub struct KnightTactics<'a> {
    board: Board,
    cpu: CpuPath,
    panel: &'a Panel,
    /// By my home rank: the squares from which some lane attacks a hole in it, and the lanes with
    /// only one such hole or only one such attacker. One jump makes no other threats.
    by_home: Vec<(u64, Lanes)>,
    /// For each square, the lanes in which a knight there can jump to where it attacks a hole.
    steps_in: [Lanes; 64],
}

/// The lanes that are in at least two of some sets.
fn in_two(sets: impl Iterator<Item = Lanes>) -> Lanes {
    sets.fold((Lanes::NONE, Lanes::NONE), |(one, two), set| (one | set, two | one & set)).1
}

impl<'a> KnightTactics<'a> {
    pub fn new(board: Board, cpu: CpuPath, panel: &'a Panel) -> Self {
        let occupied: u64 = squares(board.all()).filter(|&at| panel.on_any(at).any()).sum();
        let against_home = |home: u64| {
            let holes = board.home() & !home;
            let attackers = leaps(holes) & occupied;
            let two_holes = in_two(squares(holes).map(|hole| panel.on_any(leaps(hole) & occupied)));
            let two_attackers = in_two(squares(attackers).map(|at| panel.on_any(at)));
            (attackers, panel.used.without(two_holes & two_attackers))
        };
        let threatens_from = |square: u64| {
            let goals = board.flip(leaps(square) & board.far()) as u8;
            panel.used.without(panel.holding(goals) | panel.on_any(square))
        };
        let steps_in = std::array::from_fn(|from| {
            let targets = squares(leaps(1 << from) & board.all());
            targets.map(threatens_from).fold(Lanes::NONE, |all, one| all | one)
        });
        Self {
            board,
            cpu,
            panel,
            by_home: (0..=board.home()).map(against_home).collect(),
            steps_in,
        }
    }
}

impl Tactics for KnightTactics<'_> {
    fn prospects(&self, movers: &[u64], found: &mut [Prospects]) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                for (&me, found) in movers.iter().zip(found) {
                    // With two knights on one far square, one takes its guard and the other enters.
                    let breaks_through = self.board.far_attacks(me)[1] != 0;
                    let mut wins_in_two =
                        if breaks_through { self.panel.used } else { Lanes::NONE };
                    for from in squares(me) {
                        wins_in_two |= self.steps_in[from.trailing_zeros() as usize % 64];
                    }
                    *found =
                        Prospects { starts_turn: self.by_home[me as usize % 256].1, wins_in_two };
                }
            },
        );
    }

    fn survivals(&self, movers: &[u64], found: &mut [Lanes]) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                for (&me, found) in movers.iter().zip(found) {
                    let attackers = self.by_home[me as usize % 256].0;
                    *found = match attackers & me {
                        0 => self.panel.attacking_only(me as u8),
                        _ => self.panel.used.without(self.panel.on_any(attackers & !me)),
                    };
                }
            },
        );
    }
}
