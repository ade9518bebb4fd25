//! Why a claim is false, in a form that a person can play through.

use serde_json::json;

use super::review::effect;
use super::{BadMove, Convention, Fault, Finding, Review};
use crate::base::{Result, Value, Wdl};
use crate::catalog::{LineEnd, Move, Position, RatedMove};
use crate::game::Side;
use crate::tablebase::Prober;

/// The most moves that a reason names in one list.
const MOVES_NAMED: usize = 5;

/// A false claim, with the truth and the proof.
#[derive(Clone, Debug)]
pub struct Refuted {
    /// The position of the claim.
    pub position: Position,
    /// Its true value.
    pub value: Value,
    /// The claim in words.
    pub claimed: String,
    /// How the claim was read.
    pub convention: Convention,
    /// The proof.
    pub refutation: Refutation,
}

/// A reason, and a line of play that bears it out.
#[derive(Clone, Debug)]
pub struct Refutation {
    /// The part of the claim that is false.
    pub fault: Fault,
    /// The point of the line, in a sentence or two.
    pub reason: String,
    /// Moves from the claim's position. They are best play from the start, or after the mistake.
    pub moves: Vec<Move>,
    /// Why they stop.
    pub end: LineEnd,
    /// The claimed move that is at fault, if one is.
    pub mistake: Option<BadMove>,
    /// All the mistakes of the claim's score, if it has one.
    pub review: Option<Review>,
}

impl Refuted {
    /// Refutes a claim that has this fault when the flags name this convention.
    pub fn new(
        prober: &mut Prober,
        finding: &Finding,
        fault: Fault,
        flags: Convention,
    ) -> Result<Self> {
        let Finding { claim, value, .. } = finding;
        let (position, value, convention) = (claim.position, *value, finding.convention(flags));
        let culprit = finding.culprit(fault, convention);
        // The moves that the claim itself makes, up to the one at fault.
        let mut moves = match (fault, finding.before_blunder) {
            (Fault::Score, Some(earlier)) => claim.score[..=earlier].to_vec(),
            _ => culprit.iter().map(|rated| rated.played.clone()).collect(),
        };
        let mistake = match fault {
            Fault::Avoided => None,
            _ => BadMove::last_of(prober, position, &moves)?,
        };
        let reason = match (&mistake, culprit) {
            (Some(mistake), _) => mistake.reason(fault, convention),
            (None, Some(good)) => {
                let merit =
                    if claim.distance.is_some() { "is a best move" } else { "keeps the value" };
                format!("{} {merit}: it {}.", good.played, effect(&position, good, convention))
            }
            (None, None) => reason_from_best_play(prober, finding, convention)?,
        };
        let best_play = prober.line(&moves.last().map_or(position, Move::after))?;
        moves.extend(best_play.moves.into_iter().map(|rated| rated.played));
        let review = (!claim.score.is_empty()).then(|| Review::of(prober, claim));
        let refutation = Refutation { fault, reason, moves, end: best_play.end, mistake, review };
        let claimed = finding.claim_in_words(convention);
        Ok(Self { position, value, claimed, convention, refutation })
    }

    /// Who wins when the refutation has been played to its end.
    pub fn winner_of_line(&self) -> Option<Side> {
        let last = self.refutation.moves.last().map_or(self.position, Move::after);
        last.side().winner(last.ending()?)
    }
}

impl Refutation {
    /// The JSON that `check` and `audit` print.
    pub fn to_json(&self) -> serde_json::Value {
        let moves: Vec<_> = self.moves.iter().map(Move::as_str).collect();
        let mut fields = json!({
            "fault": self.fault, "reason": self.reason, "moves": moves, "end": self.end,
            "mistake": self.mistake.as_ref().map(BadMove::to_json),
        });
        if let Some(review) = &self.review {
            let with_side = |mistake: &BadMove| {
                let mut fields = mistake.to_json();
                fields["side"] = mistake.position.side().name().into();
                fields
            };
            let [white, black] = [Side::White, Side::Black].map(|side| review.mistakes_by(side));
            fields["mistakes"] = review.mistakes.iter().map(with_side).collect();
            fields["mistakes_by_side"] = json!({ "white": white, "black": black });
            fields["unjudged_moves"] = review.unjudged.into();
        }
        fields
    }
}

/// The reason why a value or a distance is false.
fn reason_from_best_play(
    prober: &mut Prober,
    finding: &Finding,
    convention: Convention,
) -> Result<String> {
    let Finding { claim, value, .. } = finding;
    let (position, mover) = (&claim.position, claim.position.side());
    let moves = prober.analyse(position)?.moves;
    let Some(best) = moves.first() else { return Ok("The game is over already.".into()) };
    let first = &best.played;
    let truth = Wdl::from(*value);
    // To deny a win within some distance is refuted as calling it a draw is.
    let claimed =
        finding.claimed(convention).or(claim.horizon.and(Some(Wdl::Draw))).unwrap_or(truth);
    let too_soon = claim.distance < convention.distance(position, *value);
    let does = effect(position, best, convention);

    let mut reason = match truth {
        Wdl::Win if claimed == truth && too_soon => {
            format!("No move wins so soon by force: the quickest, {first}, {does}.")
        }
        Wdl::Win if claimed == truth => format!("There is a quicker way: {first} {does}."),
        Wdl::Win if *value >= Value::Win(position.turn().0) => format!("{first} {does}."),
        Wdl::Win => format!("{first} {does}, whatever {} does.", mover.opponent()),
        Wdl::Loss if claimed == truth && too_soon => {
            format!("{mover} can hold out longer: {first} {does}.")
        }
        Wdl::Loss => {
            let list = named(&moves, |rated| {
                let distance = convention.distance(position, rated.value).unwrap_or(0);
                format!("{} in {distance}", rated.played)
            });
            let sooner = if claimed == truth { " sooner" } else { "" };
            format!("Every move loses{sooner}: {list}.")
        }
        Wdl::Draw if claimed == Wdl::Loss => format!("{first} holds the draw."),
        Wdl::Draw => {
            let drawing = moves.iter().take_while(|rated| rated.value == Value::Draw).count();
            let list = named(&moves[..drawing], |rated| rated.played.to_string());
            let rest = if drawing < moves.len() { ", and the rest lose" } else { "" };
            format!("No move wins: {} holds after {list}{rest}.", mover.opponent())
        }
    };
    let proposed = moves.iter().find(|rated| Some(&rated.played) == claim.played.first());
    if let Some(proposed) = proposed.filter(|&rated| rated != best) {
        let does = effect(position, proposed, convention);
        reason += &format!(" The claimed {} {does}.", proposed.played);
    }
    Ok(reason)
}

fn named(moves: &[RatedMove], name: impl Fn(&RatedMove) -> String) -> String {
    let names = moves.iter().take(MOVES_NAMED).map(name).collect::<Vec<_>>().join(", ");
    match moves.len().saturating_sub(MOVES_NAMED) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}
