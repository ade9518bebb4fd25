//! The tables of endings, as probes and builds see them.

use super::{Ending, EndingIndex, EndingPositions, Material, Position, Selection, estimate};
use crate::base::{Code, Error, Result, Value};
use crate::game::{Numbering, Rules, Tabulated, Tier, TierSize};

impl Ending {
    /// The ending that a table's name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let ending = name.replacen('-', ":", 1).parse::<Selection>().ok()?.endings().pop()?;
        (ending.name() == name).then_some(ending)
    }
}

impl Tier for Ending {
    type Position = Position;
    type Index = EndingIndex;

    fn name(&self) -> String {
        format!("{}-{}", self.geometry(), self.material())
    }

    fn game(&self) -> String {
        format!("{}:{}", self.geometry(), self.material())
    }

    fn planes(&self) -> usize {
        2
    }

    fn below(&self) -> Vec<Self> {
        let mut below = Vec::new();
        for smaller in self.material().others().map(|(side, piece)| self.without(side, piece)) {
            if !below.contains(&smaller) {
                below.push(smaller);
            }
        }
        below
    }

    fn size(&self) -> TierSize {
        estimate::size(*self)
    }

    fn index(&self) -> Result<EndingIndex> {
        Ok(EndingIndex::new(*self))
    }

    fn numbering(&self) -> impl Numbering<Position = Position> + use<> {
        EndingPositions::new(*self)
    }
}

impl Tabulated for Position {
    type Tier = Ending;

    fn table(&self) -> Option<Ending> {
        self.tier().ok()
    }

    fn value(&self, stored: &mut impl FnMut(Ending, &Self) -> Result<Code>) -> Result<Value> {
        let material = self.material();
        if material == Material::KINGS {
            return Ok(Value::Draw);
        }
        let read = Ending::new(self.geometry(), material).and_then(|ending| {
            if ending.material() == material {
                stored(ending, self)
            } else {
                stored(ending, &self.colours_swapped())
            }
        });
        // Tables hold mates and stalemates too, so moves are looked for only when there is no table.
        read.map(Code::value).or_else(|error| match error {
            Error::Input(_) | Error::MissingTable { .. } => self.ending().ok_or(error),
            _ => Err(error),
        })
    }
}
