//! With one jump a turn: confirms the values of 64 calm positions at a time.
//!
//! They have the same waiting side, so what a jump and its parries do to that side is worked out
//! once. Each position is a **lane**, a bit of a word, and a few operations on words tell in which
//! lanes a jump is legal, makes a threat or is parried. What it does not confirm, the plain search
//! judges.

use std::ops::Range;
use std::sync::Arc;

use super::search::{Search, Worth, worth};
use crate::base::{Bits, Code, Value, ones};
use crate::game::{Side, Slot};
use crate::games::knights::{CalmIndex, KeptRow, KnightReferee, KnightTier, Squares};
use crate::verify::unpacked::Unpacked;

pub const LANES: usize = 64;

/// A jump that does not lose at once.
#[derive(Clone, Copy)]
struct Step {
    from: usize,
    to: usize,
    /// The squares that the mover's set loses and gains.
    change: u64,
    /// The squares on which a knight that has not moved now threatens to win.
    posts: u64,
}

/// A jump that keeps the calm unless a knight stands on one of its posts.
struct CalmStep {
    step: Step,
    captures: usize,
    /// Where the positions after it lie, and its change as that row sees it.
    row: KeptRow,
    change: u64,
}

/// A jump that may threaten to win.
struct Threat {
    step: Step,
    /// All lanes if the knight that jumps threatens itself, or else none.
    certain: u64,
    parries: Range<usize>,
}

/// An answer to a threat, which restores the calm in some lanes.
struct Parry {
    /// The change of the mover's set by both jumps, and the waiter's set after them.
    change: u64,
    waiter: u64,
    /// The square of the knight that it takes, unless that is the one that has jumped.
    victim: u64,
    /// The squares on which a knight that has not moved still threatens.
    posts: u64,
}

/// For each square, the lanes in which the mover has a knight there.
struct Holders([u64; 64]);

impl Holders {
    #[inline(always)]
    fn any(&self, squares: u64) -> u64 {
        ones(squares).fold(0, |lanes, square| lanes | self.0[square % 64])
    }

    #[inline(always)]
    fn able_to(&self, step: Step) -> u64 {
        self.0[step.from % 64] & !self.0[step.to % 64]
    }
}

/// One thread's sweep.
pub struct Sweep<'a> {
    referee: &'a KnightReferee,
    /// The tier's table and the two below it, and their indexes.
    tables: &'a [Unpacked<KnightTier>],
    indexes: Vec<Arc<CalmIndex>>,
    /// By code.
    worths: Box<[Worth; 1 << 16]>,
    calm_steps: Vec<CalmStep>,
    threats: Vec<Threat>,
    parries: Vec<Parry>,
    /// The positions after parries, each with `LANES * threat + lane`, and then with its entry.
    parried: Vec<[u64; 2]>,
    owners: Vec<usize>,
    entries: Vec<(usize, u64)>,
    /// By owner, the worth of the position after the best parry.
    threat_worths: Vec<Worth>,
}

impl<'a> Sweep<'a> {
    /// A sweep, if the tier has one jump a turn and two jumps cannot bare its board.
    pub fn new(referee: &'a KnightReferee, tables: &'a [Unpacked<KnightTier>]) -> Option<Self> {
        let tier = tables[0].open.tier;
        if tier.jumps > 1 || tier.knights <= 2 {
            return None;
        }
        let worths: Vec<_> = (0..=u16::MAX).map(|code| worth(Code(code).value(), 0)).collect();
        Some(Self {
            referee,
            tables,
            indexes: tables.iter().map(|table| Arc::clone(table.open.index.calm())).collect(),
            worths: worths.try_into().ok()?,
            calm_steps: Vec::new(),
            threats: Vec::new(),
            parries: Vec::new(),
            parried: Vec::new(),
            owners: Vec::new(),
            entries: Vec::new(),
            threat_worths: Vec::new(),
        })
    }

    /// Lists White's jumps against these knights. `ground` is where White's may stand in the calm.
    #[inline(always)]
    pub fn enter_row(&mut self, bits: impl Bits, waiter: u64, ground: u64) {
        self.calm_steps.clear();
        self.threats.clear();
        self.parries.clear();
        for victim in ones(waiter).map(|square| 1 << square).chain([0]) {
            let targets = if victim == 0 { !waiter } else { victim };
            self.plan_steps(bits, waiter ^ victim, ground, targets, victim != 0);
        }
        self.threat_worths.resize(LANES * self.threats.len(), 0);
    }

    /// Lists the jumps to some targets, after any of which `waiter` is left.
    #[inline(always)]
    fn plan_steps(&mut self, bits: impl Bits, waiter: u64, ground: u64, targets: u64, takes: bool) {
        let (referee, captures) = (self.referee, usize::from(takes));
        let guards = referee.attacked_by(waiter) & referee.goal(Side::Black);
        let posts = referee.winning_posts(Side::White, waiter);
        let row = self.indexes[captures].kept_row(bits, Squares(waiter));
        // A guard that leaves loses at once, and no jump does worse.
        for to in ones(targets & !guards & referee.attacked_by(ground & !guards)) {
            let arrived = if takes { 0 } else { 1 << to };
            for from in ones(referee.reach(to) & ground & !guards) {
                let (change, others) = (1 << from | arrived, ground & !(1 << from | 1 << to));
                let step = Step { from, to, change, posts: posts & others };
                if posts & arrived == 0 {
                    let change = if row.mirrored { referee.mirrored(change) } else { change };
                    self.calm_steps.push(CalmStep { step, captures, row, change });
                }
                if posts & (arrived | others) != 0 {
                    let first = self.parries.len();
                    self.plan_parries(step, waiter, arrived, others);
                    let certain = if posts & arrived == 0 { 0 } else { u64::MAX };
                    self.threats.push(Threat { step, certain, parries: first..self.parries.len() });
                }
            }
        }
    }

    /// A parry takes an attacker or fills a hole. Neither comes near White's home rank, so neither
    /// can make a threat.
    #[inline(always)]
    fn plan_parries(&mut self, step: Step, waiter: u64, arrived: u64, others: u64) {
        let referee = self.referee;
        let attackers = referee.winning_posts(Side::White, waiter) & (arrived | others);
        let holes = referee.attacked_by(attackers) & referee.goal(Side::White) & !waiter;
        for to in ones(attackers | holes) {
            let (taken, filled) = (attackers & 1 << to, holes & 1 << to);
            for from in ones(referee.reach(to) & waiter) {
                let waiter = waiter ^ 1 << from | filled;
                let posts = referee.winning_posts(Side::White, waiter) & !taken;
                if posts & arrived == 0 {
                    let (change, victim) = (step.change ^ taken, taken & others);
                    self.parries.push(Parry { change, waiter, victim, posts: posts & others });
                }
            }
        }
    }

    /// The lanes whose jumps give exactly the value of their code. Each of `movers` is one of
    /// White's sets in the row, with its mirror image.
    #[inline(always)]
    pub fn confirm(
        &mut self,
        bits: impl Bits,
        search: &mut Search,
        movers: &[[u64; 2]],
        codes: &[Code],
    ) -> u64 {
        let (mut holders, mut images) = (Holders([0; 64]), [[0; LANES]; 2]);
        let (mut claims, all) = ([0; LANES], u64::MAX >> (LANES - movers.len()));
        for (lane, (&[mover, image], code)) in movers.iter().zip(codes).enumerate().take(LANES) {
            ones(mover).for_each(|square| holders.0[square % 64] |= 1 << lane);
            (images[0][lane], images[1][lane]) = (mover, image);
            claims[lane] = self.worths[usize::from(code.0)];
        }
        // Nothing beats a threat without a parry, and a threat with one takes five jumps at least.
        let quickest = equal(&claims, &[worth(Value::Win(3), 0); LANES]) & all;
        let next_quickest = equal(&claims, &[worth(Value::Win(5), 0); LANES]) & all;

        let mut best = self.rate_calm_steps(bits, search, &holders, &images, !quickest);
        let doubtful = !quickest & !(next_quickest & equal(&claims, &best));
        let unparried = self.list_parried(&holders, &images[0], doubtful);
        self.rate_threats(bits, search, &mut best);
        unparried & quickest | !unparried & !quickest & equal(&claims, &best) & all
    }

    /// The worth of the best jump that makes no threat, in some lanes.
    #[inline(always)]
    fn rate_calm_steps(
        &self,
        bits: impl Bits,
        search: &mut Search,
        holders: &Holders,
        images: &[[u64; LANES]; 2],
        lanes: u64,
    ) -> [Worth; LANES] {
        // The worth for the waiter, who at best wins with the next jump.
        let mut least = [worth(Value::Win(1), 0); LANES];
        for &CalmStep { step, captures, ref row, change } in &self.calm_steps {
            let (table, index) = (&self.tables[captures], &*self.indexes[captures]);
            let movers = &images[usize::from(row.mirrored)];
            for lane in ones(lanes & holders.able_to(step) & !holders.any(step.posts)) {
                let index = index.index_in(bits, row, Squares(movers[lane % LANES] ^ change));
                let code = search.read(table, Slot { plane: 0, index });
                least[lane % LANES] = least[lane % LANES].min(self.worths[usize::from(code.0)]);
            }
        }
        for worth in &mut least {
            *worth = worth.signum() - *worth;
        }
        least
    }

    /// Lists the positions after parries in some lanes, and gives all lanes with a threat that has none.
    #[inline(always)]
    fn list_parried(&mut self, holders: &Holders, movers: &[u64; LANES], lanes: u64) -> u64 {
        let mut unparried = 0;
        self.parried.clear();
        self.owners.clear();
        for (nth, threat) in self.threats.iter().enumerate() {
            let able = holders.able_to(threat.step);
            if able == 0 {
                continue;
            }
            let threatening = able & (threat.certain | holders.any(threat.step.posts));
            let mut standing = threatening;
            for parry in &self.parries[threat.parries.clone()] {
                let legal = if parry.victim == 0 { u64::MAX } else { holders.any(parry.victim) };
                let calmed = threatening & legal & !holders.any(parry.posts);
                standing &= !calmed;
                for lane in ones(calmed & lanes) {
                    self.parried.push([movers[lane % LANES] ^ parry.change, parry.waiter]);
                    self.owners.push(LANES * nth + lane);
                }
            }
            unparried |= standing;
        }
        unparried
    }

    /// Raises `best` to the worth of each threat whose parries were listed.
    #[inline(always)]
    fn rate_threats(&mut self, bits: impl Bits, search: &mut Search, best: &mut [Worth; LANES]) {
        self.entries.resize(self.parried.len(), (0, 0));
        let (tables, entries, owners) = (self.tables, &mut self.entries[..], &self.owners[..]);
        let (worths, threat_worths) = (&*self.worths, &mut self.threat_worths[..]);
        CalmIndex::locate_all(bits, &self.indexes, &self.parried, 1, |at, table, slot| {
            tables[table].prefetch(slot);
            entries[at] = (table, slot.index);
            threat_worths[owners[at]] = Worth::MAX;
        });
        for (&(table, index), &owner) in entries.iter().zip(owners) {
            let code = search.read(&tables[table], Slot { plane: 0, index });
            threat_worths[owner] = threat_worths[owner].min(worths[usize::from(code.0)]);
        }
        let mut threats = [worth(Value::Loss(0), 0); LANES];
        for &owner in owners {
            threats[owner % LANES] = threats[owner % LANES].max(threat_worths[owner]);
        }
        // A lane without threats gets a loss in 2, which is the least that it has already.
        for (best, threat) in best.iter_mut().zip(threats) {
            *best = (threat - 2 * threat.signum()).max(*best);
        }
    }
}

/// The lanes in which two worths are the same.
#[inline(always)]
fn equal(one: &[Worth; LANES], other: &[Worth; LANES]) -> u64 {
    let mut lanes = 0;
    for lane in 0..LANES {
        lanes |= u64::from(one[lane] == other[lane]) << lane;
    }
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{CpuPath, Portable, Silent};
    use crate::engine::{Options, build};
    use crate::games::knights::KnightState;
    use crate::games::knights::tables::subsets::subsets;
    use crate::tablebase::Shelf;

    #[test]
    fn it_confirms_what_the_plain_search_derives_and_nothing_else() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(12));
        for name in ["4x4-k3", "5x4-k6", "4x5-k6", "3x7-k4", "8x4-k3", "5x5-k4"] {
            let tier = KnightTier::from_name(name).unwrap();
            build(folder.path(), &[tier], &Options::default(), &Silent).unwrap();
            let shelf = Shelf::open(folder.path(), crate::store::Access::Mapped).unwrap();
            let tables = Unpacked::with_below(&shelf, tier, 1 << 30, &Silent).unwrap();
            let referee = KnightReferee::new(tier.board, 1);
            let mut search = Search::new(&referee, &tables, CpuPath::chosen().unwrap());
            let (mut sweep, mut lanes_tried) = (Sweep::new(&referee, &tables).unwrap(), 0);
            let waiters = Vec::from_iter(subsets(referee.ground(Side::Black), tier.knights));
            for waiter in random.choose_multiple(waiters, 200) {
                let state = |mover| KnightState { mover, waiter, side: Side::White, jumps_left: 1 };
                let posts = referee.winning_posts(Side::White, waiter);
                let ground = referee.ground(Side::White) & !waiter & !posts;
                let calm = subsets(ground, tier.knights).filter(|&it| referee.is_calm(state(it)));
                let movers = random.choose_multiple(Vec::from_iter(calm), LANES);
                let truths: Vec<_> = movers.iter().map(|&it| search.derive(state(it))).collect();
                let movers: Vec<_> = movers.iter().map(|&it| [it, referee.mirrored(it)]).collect();
                sweep.enter_row(Portable, waiter, ground);
                for claim in (0..60).map(Code).filter(|_| !movers.is_empty()) {
                    let confirmed = sweep.confirm(Portable, &mut search, &movers, &[claim; LANES]);
                    for (lane, &truth) in truths.iter().enumerate() {
                        let (said, is_true) = (confirmed >> lane & 1 == 1, claim.value() == truth);
                        // A win in 3 by zugzwang is left to the plain search.
                        let may_pass = !said && truth == Value::Win(3);
                        assert!(said == is_true || may_pass, "{name} {waiter:x} {lane} {claim:?}");
                        lanes_tried += usize::from(said);
                    }
                }
            }
            assert!(lanes_tried > 500, "{name}");
        }
    }
}
