//! What one part of a row says of the value and the distance, under the names that programs use.

use super::stated::whole_number;
use super::{Convention, Perspective, Stated, Unit};
use crate::base::{Error, Result, Wdl, quoted};
use crate::game::Side;

/// How EPD counts, whatever the flags say.
pub const IN_TURNS: Convention = Convention { perspective: Perspective::Mover, unit: Unit::Turns };
const IN_PLIES: Convention = Convention { perspective: Perspective::Mover, unit: Unit::Jumps };
/// In `ce`, a mate in n plies is this less n.
const CE_OF_MATE: i32 = 32767;
const LARGEST_ESTIMATE: f64 = 32000.0;

/// A value, a distance or both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub value: Option<Stated>,
    pub distance: Option<u32>,
    /// How to read them, if the flags have no say.
    pub convention: Option<Convention>,
    /// The signed distance to mate that gave them, if one did.
    pub mate: Option<i32>,
}

impl Outcome {
    /// Reads the part with this name, unless it is one of moves. 0 is a draw, but where the mover
    /// `is_mated`.
    pub fn read(name: &str, text: &str, is_mated: bool) -> Result<Option<Self>> {
        let of_value =
            |value, convention| Self { value: Some(value), convention, ..Self::default() };
        Ok(Some(match name {
            "dm" => Self::of_mate(signed(name, text)?, is_mated, IN_TURNS),
            "dtm" => Self::of_mate(signed(name, text)?, is_mated, IN_PLIES),
            "ce" => {
                let ce = signed(name, text)?;
                let plies = CE_OF_MATE.unsigned_abs().checked_sub(ce.unsigned_abs());
                let plies =
                    plies.ok_or_else(|| bad_operation(name, "is beyond ±32767; mend it"))?;
                let value = Stated::Relative(if ce > 0 { Wdl::Win } else { Wdl::Loss });
                Self { distance: Some(plies), ..of_value(value, Some(IN_PLIES)) }
            }
            "dtz" => {
                let sign = Self::of_mate(signed(name, text)?, is_mated, IN_PLIES);
                Self { distance: None, mate: None, ..sign }
            }
            "category" | "winner" => {
                return Ok(named_value(name, text).map(|value| of_value(value, Some(IN_PLIES))));
            }
            _ => return Ok(None),
        }))
    }

    fn of_mate(mate: i32, is_mated: bool, convention: Convention) -> Self {
        let value = match mate {
            1.. => Wdl::Win,
            0 if !is_mated => Wdl::Draw,
            _ => Wdl::Loss,
        };
        let distance = (value != Wdl::Draw).then_some(mate.unsigned_abs());
        let (value, convention) = (Some(Stated::Relative(value)), Some(convention));
        Self { value, distance, convention, mate: Some(mate) }
    }
}

/// Refuses a distance to mate whose sign goes against a value beside it: most likely it has none.
pub fn expect_agreement(outcomes: &[Outcome], mover: Side, flags: Convention) -> Result<()> {
    let value = |it: &Outcome| Some(it.convention.unwrap_or(flags).for_mover(it.value?, mover));
    let decisive = outcomes.iter().find_map(|it| it.distance.and(it.mate).zip(value(it)));
    match decisive {
        Some((mate, own)) if outcomes.iter().filter_map(value).any(|other| other != own) => {
            let message = format!(
                "its value contradicts its mate in {mate}, which is negative if the mover loses; \
                 mend one of them"
            );
            Err(Error::coded("two_values", message).with("mate", mate))
        }
        _ => Ok(()),
    }
}

/// The value in a `category` or a `winner`. Those names also serve for labels and for people.
pub fn named_value(name: &str, text: &str) -> Option<Stated> {
    // Lichess puts what the fifty-move rule makes of a win before it, as in `cursed-win`.
    let word = text.rsplit(['-', '_', ' ']).next()?.to_lowercase();
    match (name, &*word) {
        (_, "draw") | ("category", "win" | "loss") => Stated::read(&word).ok(),
        ("winner", "white" | "w") => Some(Stated::ForWhite(Wdl::Win)),
        ("winner", "black" | "b") => Some(Stated::ForWhite(Wdl::Loss)),
        _ => None,
    }
}

/// Whether a `ce` is an engine's guess in centipawns, which no table can hold true or false.
pub fn is_estimate(ce: &str) -> bool {
    number(ce).parse().is_ok_and(|ce: f64| ce.abs() <= LARGEST_ESTIMATE)
}

fn number(text: &str) -> String {
    whole_number(text.trim_start_matches('#')).replace(['−', '–'], "-")
}

fn signed(name: &str, text: &str) -> Result<i32> {
    let why = || format!("gives {}, but needs a whole number", quoted(text));
    number(text).parse().map_err(|_| bad_operation(name, &why()))
}

/// What is wrong with an operation of EPD, or with a column of the same name.
pub fn bad_operation(name: &str, why: &str) -> Error {
    Error::coded("bad_operation", format!("{} {why}", quoted(name))).with("operation", name)
}
