//! The tables at which a search stops.

use crate::base::{Error, Result, Value};
use crate::game::{Rules, Side, Tabulated, Tier};
use crate::games::knights::generator::arena::{Arena, Node};
use crate::games::knights::{Jump, KnightTier, Position, Squares};
use crate::store::{Folder, Reader};
use crate::tablebase::OpenTable;

/// The tables from one knight a side upward, as far as they are all present.
#[derive(Default)]
pub struct Endings(Vec<OpenTable<KnightTier>>);

impl Endings {
    /// The tiers that the folder holds and that play from this position can reach, in the kind of
    /// which it has more.
    pub fn present(folder: &Folder, position: &Position) -> Vec<KnightTier> {
        let present = |top: KnightTier| -> Vec<_> {
            let tiers = (1..=top.knights).map(|knights| KnightTier { knights, ..top });
            tiers.take_while(|tier| folder.has(&tier.name())).collect()
        };
        let (usual, other) = (present(position.tier()), position.other_table().map(present));
        other.filter(|other| other.len() > usual.len()).unwrap_or(usual)
    }

    /// Opens them for reading, since mapped pages would count against the memory cap.
    pub fn open(folder: &Folder, tiers: &[KnightTier]) -> Result<Self> {
        let tables =
            tiers.iter().map(|&tier| OpenTable::open(&folder.path, tier, folder.unmapped()));
        Ok(Self(tables.collect::<Result<_, Error>>()?))
    }

    /// Each table's digest.
    pub fn digests(&self) -> Vec<u64> {
        self.0.iter().map(|open| open.table.summary().digest).collect()
    }

    /// Whether the tables hold a node that is not bare.
    #[inline(always)]
    pub fn hold(&self, node: Node) -> bool {
        !self.0.is_empty() && node.me.count() as usize <= self.0.len()
    }

    /// Whether one more capture would leave a side with these knights in the tables.
    #[inline(always)]
    pub fn are_near(&self, knights: Squares) -> bool {
        !self.0.is_empty() && knights.count() as usize <= self.0.len() + 1
    }

    /// The value of a position that they hold, for the side to move.
    pub fn value(&self, position: &Position, reader: &mut Reader) -> Result<Value> {
        let stored = &mut |tier: KnightTier, stored: &Position| {
            let open = &self.0[tier.knights as usize - 1];
            reader.get_at(&open.table, open.place(stored)?)
        };
        let is_open = self.0.first().is_some_and(|open| open.tier.holds_open_starts());
        if is_open { position.value_by_other_kind(stored) } else { position.value(stored) }
    }

    /// The best jumps for the rest of the turn, in a position that they hold.
    pub fn best_turn(&self, position: &Position, reader: &mut Reader) -> Result<Vec<Jump>> {
        let (mut turn, mut now) = (Vec::new(), *position);
        while now.side == position.side {
            let rate = |jump| {
                let next = now.play(jump);
                Ok((self.value(&next, reader)?.before_move(next.side != now.side), jump))
            };
            let rated = now.moves().into_iter().map(rate).collect::<Result<Vec<_>>>()?;
            let Some(&(_, best)) = rated.iter().max_by_key(|(value, _)| value) else { break };
            turn.push(best);
            now = now.play(best);
        }
        Ok(turn)
    }

    /// The distance of the attacker's win in a node that they hold, if the attacker wins.
    pub fn distance(&self, arena: &Arena, node: Node, reader: &mut Reader) -> Result<Option<u32>> {
        Ok(match (self.value(&arena.position(node, Side::White), reader)?, node.attacking) {
            (Value::Win(distance), true) | (Value::Loss(distance), false) => Some(distance),
            _ => None,
        })
    }
}
