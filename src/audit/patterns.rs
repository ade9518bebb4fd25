//! What a solver's wrong answers have in common.

use std::collections::BTreeMap;

use crate::base::{Result, Value};
use crate::catalog::{Position, TableId};
use crate::claims::{Convention, Fault, Finding, Wdl};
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
    answers: u64,
    wrong: u64,
}

/// Counts of answers, in all and by feature.
#[derive(Default)]
pub struct Patterns {
    all: Count,
    by_feature: BTreeMap<Feature, Count>,
}

impl Patterns {
    /// Counts an answer, right or wrong.
    pub fn add(
        &mut self,
        prober: &mut Prober,
        found: &Finding,
        convention: Convention,
    ) -> Result<()> {
        let (position, fault) = (&found.claim.position, found.fault(convention));
        let distance = convention.distance(position, found.value).unwrap_or(0);
        let mut features = features_of(position, found.value);
        features.extend((2..=distance).map(Feature::DistanceFrom));
        if is_zugzwang(prober, position, found.value)? {
            features
                .extend(features.contains(&Feature::MidTurn).then_some(Feature::MidTurnZugzwang));
            features.push(Feature::Zugzwang);
        }
        match fault {
            None => {}
            Some(Fault::Value) => features.extend(found.claimed(convention).map(Feature::Called)),
            Some(Fault::Distance) => {
                let off = i64::from(found.claim.distance.unwrap_or(0)) - i64::from(distance);
                // A solver may be off by any amount, and the counts must stay few.
                features.extend((off.abs() < 100).then_some(Feature::DistanceOff(off)));
                features.push(Feature::OnlyDistance);
            }
            Some(_) => features.push(Feature::OnlyMove),
        }
        self.count(features, fault.is_some());
        Ok(())
    }

    /// Counts an answer with an illegal move or an impossible distance.
    pub fn add_impossible(&mut self) {
        self.count(vec![Feature::Impossible], true);
    }

    fn count(&mut self, features: Vec<Feature>, is_wrong: bool) {
        let count = |count: &mut Count| {
            count.answers += 1;
            count.wrong += u64::from(is_wrong);
        };
        count(&mut self.all);
        features.into_iter().for_each(|it| count(self.by_feature.entry(it).or_default()));
    }

    /// What is true of all the wrong answers, and which kinds of position mostly get one.
    pub fn sentences(&self) -> Vec<String> {
        let Count { answers, wrong } = self.all;
        let unlikely = |some: u64, times: u64| {
            let share = some as f64 / answers as f64;
            times >= FEWEST && share <= TOO_USUAL && share.powf(times as f64) < BY_CHANCE
        };
        let wrong_with = |feature| self.by_feature.get(&feature).map_or(0, |count| count.wrong);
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
            let (common, always) = (is_common(feature), count.wrong == count.answers);
            if common && feature.is_of_answer() {
                sentences.push(format!("{}.", feature.sentence()));
            } else if common && !implied(feature) && unlikely(count.answers, wrong) {
                let rest = if always { ", and it got no such position right" } else { "" };
                sentences.push(format!("{}{rest}.", feature.sentence()));
            } else if let Some(suspects) = feature.suspects()
                && count.wrong as f64 >= MOSTLY * count.answers as f64
                && !(miscounts || implied(feature))
                && unlikely(wrong, count.wrong)
            {
                let some = if always { "all".into() } else { format!("{} of the", count.wrong) };
                sentences.push(format!("It is wrong on {some} {} {suspects}.", count.answers));
            }
        }
        sentences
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
