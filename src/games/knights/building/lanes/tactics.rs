//! Threats and short wins, for 256 waiting sets at a time.

use crate::base::CpuPath;
use crate::engine::lanes::{Lanes, Panel, Prospects, Tactics};
use crate::games::knights::{Board, Squares, leaps, squares};

pub struct KnightTactics<'a> {
    board: Board,
    cpu: CpuPath,
    panel: &'a Panel,
    /// By my home rank: the squares from which some lane attacks a hole in it, and the lanes with
    /// only one such hole or only one such attacker. One jump makes no other threats.
    by_home: Vec<(Squares, Lanes)>,
    /// For each square, the lanes in which a knight there can jump to where it attacks a hole.
    steps_in: [Lanes; 64],
}

/// The lanes that are in at least two of some sets.
fn in_two(sets: impl Iterator<Item = Lanes>) -> Lanes {
    sets.fold((Lanes::NONE, Lanes::NONE), |(one, two), set| (one | set, two | one & set)).1
}

impl<'a> KnightTactics<'a> {
    pub fn new(board: Board, cpu: CpuPath, panel: &'a Panel) -> Self {
        let occupied: Squares = squares(board.all()).filter(|&at| panel.on_any(at.0).any()).sum();
        let against_home = |home: Squares| {
            let holes = board.home() & !home;
            let attackers = leaps(holes) & occupied;
            let two_holes =
                in_two(squares(holes).map(|hole| panel.on_any((leaps(hole) & occupied).0)));
            let two_attackers = in_two(squares(attackers).map(|at| panel.on_any(at.0)));
            (attackers, panel.used.without(two_holes & two_attackers))
        };
        let threatens_from = |square: Squares| {
            let goals = board.flip(leaps(square) & board.far()).on_rank(0);
            panel.used.without(panel.holding(goals) | panel.on_any(square.0))
        };
        let steps_in = std::array::from_fn(|from| {
            let targets = squares(leaps(Squares::at(from as u32)) & board.all());
            targets.map(threatens_from).fold(Lanes::NONE, |all, one| all | one)
        });
        Self { board, cpu, panel, by_home: board.homes().map(against_home).collect(), steps_in }
    }
}

impl Tactics for KnightTactics<'_> {
    fn prospects(&self, movers: &[u64], found: &mut [Prospects]) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                for (me, found) in movers.iter().map(|&set| Squares(set)).zip(found) {
                    // With two knights on one far square, one takes its guard and the other enters.
                    let breaks_through = self.board.far_attacks(me)[1].any();
                    let mut wins_in_two =
                        if breaks_through { self.panel.used } else { Lanes::NONE };
                    for from in squares(me) {
                        wins_in_two |= self.steps_in[from.first()];
                    }
                    *found = Prospects {
                        starts_turn: self.by_home[usize::from(me.on_rank(0))].1,
                        wins_in_two,
                    };
                }
            },
        );
    }

    fn survivals(&self, movers: &[u64], found: &mut [Lanes]) {
        self.cpu.call(
            #[inline(always)]
            |_| {
                for (me, found) in movers.iter().map(|&set| Squares(set)).zip(found) {
                    let attackers = self.by_home[usize::from(me.on_rank(0))].0;
                    *found = match (attackers & me).any() {
                        false => self.panel.attacking_only(me.on_rank(0)),
                        true => self.panel.used.without(self.panel.on_any((attackers & !me).0)),
                    };
                }
            },
        );
    }
}
