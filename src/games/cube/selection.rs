//! A name for endings to build, such as `km2:KQvKR` or `km2:4`.

use std::fmt;
use std::str::FromStr;

use super::{Ending, Geometry, MOST_MEN, Material};
use crate::base::{Error, Result};
use crate::game::{Side, Tier};

/// Some endings of one geometry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    /// One ending.
    One(Ending),
    /// Every ending of up to so many men.
    UpTo(Geometry, usize),
}

impl Selection {
    /// The game that the endings belong to.
    pub fn geometry(self) -> Geometry {
        match self {
            Self::One(ending) => ending.geometry(),
            Self::UpTo(geometry, _) => geometry,
        }
    }

    /// The endings, those with fewer men first.
    pub fn endings(self) -> Vec<Ending> {
        let (geometry, most_men) = match self {
            Self::One(ending) => return vec![ending],
            Self::UpTo(geometry, most_men) => (geometry, most_men),
        };
        let (mut found, mut next) = (vec![Material::KINGS], 0);
        while let Some(&smaller) = found.get(next).filter(|material| material.men() < most_men) {
            for side in [Side::White, Side::Black] {
                for &piece in geometry.pieces() {
                    let mut larger = smaller;
                    larger.add(side, piece);
                    if !found.contains(&larger.stronger_first()) {
                        found.push(larger.stronger_first());
                    }
                }
            }
            next += 1;
        }
        found.into_iter().flat_map(|material| Ending::new(geometry, material)).collect()
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text).map_err(|mistake| mistake.in_text(text, "is not a game"))
    }
}

fn read(text: &str) -> Result<Selection> {
    let (name, men) = text.split_once(':').unwrap_or((text, ""));
    let geometry = Geometry::from_name(name).ok_or_else(|| {
        let message = "write it like 4x4, 5x5r2, 4x6j3, 8x8k4, km1:KQvKR, km2:4 or chess:KBNvK";
        Error::coded("not_a_game", message)
    })?;
    let too_many = || {
        let message = format!("an ending has 2 to {MOST_MEN} men, kings included");
        Error::coded("men_count", message).with("most", MOST_MEN)
    };
    let men = men.trim();
    if men.is_empty() {
        let message = format!(
            "only its endings have tables; name one, as in {geometry}:KQvKR, \
             or all of up to 4 men, as in {geometry}:4"
        );
        return Err(Error::coded("no_ending", message).with("game", geometry.name()));
    }
    if men.bytes().all(|byte| byte.is_ascii_digit()) {
        let most = men.parse().ok().filter(|most| (2..=MOST_MEN).contains(most));
        return most.map(|most| Selection::UpTo(geometry, most)).ok_or_else(too_many);
    }
    let material = Material::read(men)?;
    if material.others().any(|(_, piece)| !geometry.pieces().contains(&piece)) {
        return Err(Error::coded("pawn_in_chess", "chess is supported without pawns only"));
    }
    Ending::new(geometry, material).map(Selection::One).map_err(|_| too_many())
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(ending) => f.pad(&ending.game()),
            Self::UpTo(geometry, most_men) => f.pad(&format!("{geometry}:{most_men}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_type_them() {
        for men in ["kqvkr", "KRvKQ", "KQ-KR", "kqkr", " K+Q vs. K+R ", "QKvRK", "КрФ–КрЛ"]
        {
            let selection: Selection = format!("KM1 :{men}").parse().unwrap();
            assert_eq!(selection.to_string(), "km1:KQvKR", "{men}");
        }
        for (typed, name) in
            [("chess:kqvknb", "chess:KBNvKQ"), ("km2: 4", "km2:4"), ("km2:kk", "km2:KvK")]
        {
            assert_eq!(typed.parse::<Selection>().unwrap().to_string(), name);
        }
    }

    #[test]
    fn impossible_names_give_their_cause() {
        let crowd = format!("km1:K{}vK", "Q".repeat(256));
        for (typed, cause) in [
            ("km3:KQvK", "write it like"),
            ("KQvK", "write it like"),
            ("km1", "km1:KQvKR"),
            ("km1:KQRvKQR", "2 to 5 men"),
            (&crowd, "2 to 5 men"),
            ("km1:6", "2 to 5 men"),
            ("km1:1", "2 to 5 men"),
            ("km1:99999999999999999999999", "2 to 5 men"),
            ("km1:KQvR", "one king"),
            ("km1:KQ", "one king"),
            ("km1:KKvK", "one king"),
            ("km1:KXvK", "`x` is no man"),
            ("chess:KPvK", "without pawns"),
        ] {
            let message = typed.parse::<Selection>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    #[test]
    fn a_number_of_men_covers_each_ending_once_under_a_name_of_its_own() {
        for (name, count) in [("km1:3", 6), ("km2:4", 36), ("km1:5", 146), ("chess:5", 85)] {
            let endings = name.parse::<Selection>().unwrap().endings();
            let names: std::collections::HashSet<_> =
                endings.iter().map(|ending| ending.name().to_lowercase()).collect();
            assert_eq!((endings.len(), names.len()), (count, count), "{name}");
            assert!(
                endings.iter().all(|&ending| Ending::from_name(&ending.name()) == Some(ending))
            );
        }
        assert_eq!(Ending::from_name("km1-KRvKQ"), None);
    }
}
