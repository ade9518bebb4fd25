//! What a solver's wrong answers have in common.

use std::collections::BTreeMap;

use super::mark::{Flaw, Mark};
use super::report::Answers;
use crate::base::{Result, Value, Wdl};
use crate::catalog::{Position, TableId};
use crate::claims::{Convention, Fault, Finding};
use crate::export::is_zugzwang;
use crate::game::Side;
use crate::tablebase::Prober;

/// A pattern is told only if chance would make it less often than this.
const BY_CHANCE: f64 = 0.01;
/// What is true of more than this share of all answers says little about the wrong ones.
const TOO_USUAL: f64 = 0.7;
/// A kind of position is suspect if this share of its answers is wrong.
const MOSTLY: f64 = 0.8;
/// Fewer wrong answers than this have too much in common.
const FEWEST: u64 = 3;

/// Something that may be said of a position and the answer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Is(Wdl),
    ToMove(Side),
    MidTurn,
    LastJump,
    Zugzwang,
    MidTurnZugzwang,
    CanCapture,
    /// A capture on the far rank is possible, and the position is not won.
    CanCaptureFar,
    MenFrom(u32, &'static str),
    DistanceFrom(u32),
    // The rest are said only of wrong answers.
    Called(Wdl),
    OnlyDistance,
    OnlyMove,
    MissedWin,
    Impossible,
    DistanceOff(i64),
}

impl Feature {
    fn is_of_answer(self) -> bool {
        self >= Self::Called(Wdl::Loss)
    }

    fn sentence(self) -> String {
        let plural = |value| match value {
            Wdl::Win => "wins for the side to move",
            Wdl::Draw => "draws",
            Wdl::Loss => "losses for the side to move",
        };
        match self {
            Self::Is(value) => format!("All are {}", plural(value)),
            Self::ToMove(side) => format!("All have {side} to move"),
            Self::MidTurn => "All are in mid-turn".into(),
            Self::LastJump => "All are at the last jump of a turn".into(),
            Self::Zugzwang => "All are zugzwangs".into(),
            Self::MidTurnZugzwang => "All are zugzwangs in mid-turn".into(),
            Self::CanCapture => "In all, a capture is possible".into(),
            Self::CanCaptureFar => "In all, a capture on the far rank is possible".into(),
            Self::MenFrom(least, men) => format!("All have at least {least} {men} a side"),
            Self::DistanceFrom(distance) => format!("All have a distance of at least {distance}"),
            Self::Called(value) => format!("The solver calls them all {}", plural(value)),
            Self::OnlyDistance => "The value is right in all, and the distance is wrong".into(),
            Self::OnlyMove => "The value is right in all, and the move is wrong".into(),
            Self::MissedWin => "All are `unknown N` where a side wins within N".into(),
            Self::Impossible => "All have an illegal move or an impossible distance".into(),
            Self::DistanceOff(by) => {
                let way = if by > 0 { "long" } else { "short" };
                format!("Every wrong distance is {} too {way}", by.abs())
            }
        }
    }

    /// The positions, for features that point at a rule when a solver fails on most of them.
    fn suspects(self) -> Option<&'static str> {
        match self {
            Self::Is(Wdl::Draw) => Some("draws"),
            Self::MidTurn => Some("positions in mid-turn"),
            Self::Zugzwang => Some("zugzwangs"),
            Self::MidTurnZugzwang => Some("zugzwangs in mid-turn"),
            Self::CanCaptureFar => Some("draws and losses with a capture on the far rank"),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Count {
    answers: Answers,
    /// The answers that were put to the test: the wrong ones, and those that say something true.
    tested: u64,
}

impl Count {
    fn add(&mut self, mark: &Mark) {
        self.answers.add(mark);
        self.tested += u64::from(mark.is_true() || matches!(mark, Mark::Wrong(_)));
    }

    /// How the solver does on a kind of position, with every answer accounted for that is not right.
    fn sentence(self, positions: &str) -> String {
        let Answers { wrong, unknown, no_choice, .. } = self.answers;
        let total = self.answers.total();
        let some = if wrong == total { "all".into() } else { format!("{wrong} of the") };
        let mut sentence = format!("It is wrong on {some} {total} {positions}");
        if unknown > 0 {
            sentence += &format!(", and answers `unknown` on {unknown}");
        }
        if no_choice > 0 {
            sentence += &format!("; on {no_choice}, any move would do");
        }
        sentence + "."
    }
}

/// Counts of answers, in all and by feature.
#[derive(Default)]
pub struct Patterns {
    all: Count,
    by_feature: BTreeMap<Feature, Count>,
}

impl Patterns {
    /// Counts an answer of any kind, so that what is said of a kind of position covers all of them.
    pub fn add(
        &mut self,
        prober: &mut Prober,
        position: &Position,
        value: Value,
        mark: &Mark,
        convention: Convention,
    ) -> Result<()> {
        let distance = convention.distance(position, value).unwrap_or(0);
        let mut features = features_of(position, value);
        features.extend((2..=distance).map(Feature::DistanceFrom));
        if is_zugzwang(prober, position, value)? {
            features
                .extend(features.contains(&Feature::MidTurn).then_some(Feature::MidTurnZugzwang));
            features.push(Feature::Zugzwang);
        }
        match mark {
            Mark::Wrong(Flaw::False(found, fault)) => {
                features.extend(features_of_fault(found, *fault, distance, convention));
            }
            Mark::Wrong(Flaw::Impossible(_)) => features.push(Feature::Impossible),
            _ => {}
        }
        self.all.add(mark);
        features.into_iter().for_each(|it| self.by_feature.entry(it).or_default().add(mark));
        Ok(())
    }

    /// What is true of all the wrong answers, and which kinds of position mostly get one.
    pub fn sentences(&self) -> Vec<String> {
        let (tested, wrong) = (self.all.tested, self.all.answers.wrong);
        let unlikely = |some: u64, times: u64| {
            let share = some as f64 / tested as f64;
            times >= FEWEST && share <= TOO_USUAL && share.powf(times as f64) < BY_CHANCE
        };
        let wrong_with =
            |feature| self.by_feature.get(&feature).map_or(0, |count| count.answers.wrong);
        let is_common = |feature| wrong_with(feature) == wrong;
        let implied = |feature| match feature {
            Feature::MenFrom(least, men) => is_common(Feature::MenFrom(least + 1, men)),
            Feature::DistanceFrom(least) => is_common(Feature::DistanceFrom(least + 1)),
            Feature::CanCapture => is_common(Feature::CanCaptureFar),
            Feature::MidTurn => is_common(Feature::MidTurnZugzwang),
            Feature::Zugzwang => wrong_with(Feature::MidTurnZugzwang) == wrong_with(feature),
            _ => false,
        };
        // One slip in counting explains everything, and all else would mislead.
        let miscounts = (self.by_feature.keys())
            .any(|&feature| matches!(feature, Feature::DistanceOff(_)) && is_common(feature));

        let mut sentences = Vec::new();
        for (&feature, count) in self.by_feature.iter().filter(|_| wrong >= FEWEST) {
            let (common, always) =
                (is_common(feature), count.answers.wrong == count.answers.total());
            if common && feature.is_of_answer() {
                sentences.push(format!("{}.", feature.sentence()));
            } else if common && !implied(feature) && unlikely(count.tested, wrong) {
                let rest = if always { ", and it got no such position right" } else { "" };
                sentences.push(format!("{}{rest}.", feature.sentence()));
            } else if let Some(suspects) = feature.suspects()
                && count.answers.wrong as f64 >= MOSTLY * count.tested as f64
                && !(miscounts || implied(feature))
                && unlikely(wrong, count.answers.wrong)
            {
                sentences.push(count.sentence(suspects));
            }
        }
        sentences
    }
}

fn features_of_fault(
    found: &Finding,
    fault: Fault,
    true_distance: u32,
    convention: Convention,
) -> Vec<Feature> {
    match fault {
        Fault::Value => Vec::from_iter(found.claimed(convention).map(Feature::Called)),
        Fault::Distance => {
            let off = i64::from(found.claim.distance.unwrap_or(0)) - i64::from(true_distance);
            // A solver may be off by any amount, and the counts must stay few.
            let by = (off.abs() < 100).then_some(Feature::DistanceOff(off));
            by.into_iter().chain([Feature::OnlyDistance]).collect()
        }
        Fault::Horizon => vec![Feature::MissedWin],
        // A move alone has no value to be right.
        _ => Vec::from_iter(found.claim.value.and(Some(Feature::OnlyMove))),
    }
}

fn features_of(position: &Position, value: Value) -> Vec<Feature> {
    let (left, whole_turn) = position.turn();
    let mut features = vec![Feature::Is(value.into()), Feature::ToMove(position.side())];
    features.extend((left < whole_turn).then_some(Feature::MidTurn));
    features.extend((left == 1).then_some(Feature::LastJump));
    features
        .extend(position.moves().iter().any(|it| it.is_capture()).then_some(Feature::CanCapture));
    if let Some((men, name)) = position.table().and_then(TableId::men_a_side) {
        features.extend((2..=men).map(|least| Feature::MenFrom(least, name)));
    }
    let misleads = value <= Value::Draw && position.can_capture_far();
    features.extend(misleads.then_some(Feature::CanCaptureFar));
    features
}
