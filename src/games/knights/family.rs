//! Knight Break, as the catalog sees it.

use serde_json::json;

use super::{Kind, KnightTier, Position, Variant};
use crate::base::Result;
use crate::game::{Rules, Side};
use crate::games::knights::Squares;
use crate::games::{Family, Label};

impl Family for Variant {
    type Tier = KnightTier;

    const NAME: &'static str = "knights";

    fn tiers(self) -> Vec<KnightTier> {
        self.tiers().collect()
    }

    fn tier_named(name: &str) -> Option<KnightTier> {
        KnightTier::from_name(name)
    }

    fn read_position(self, text: &str) -> Result<Position> {
        text.parse()
    }

    fn start(self) -> Option<Position> {
        self.start()
    }

    /// It is the game that needs no word in its name, so it takes all that others leave.
    fn claims(_: &str) -> bool {
        true
    }

    fn read_unnamed(text: &str) -> Option<Result<Position>> {
        text.contains('/').then(|| text.parse())
    }

    fn needed_name(_: &Position) -> Option<&'static str> {
        None
    }

    const NEEDED_NAMES: &[Option<&str>] = &[None];

    fn mismatch(self, position: &Position) -> Option<String> {
        let KnightTier { board, jumps, .. } = self.tiers().next()?;
        if board != position.board {
            return Some("its board has another size".into());
        }
        (jumps != position.jumps)
            .then(|| format!("end it with the jumps left of a turn, such as `{jumps}/{jumps}`"))
    }

    const STORES_ONLY_CALM: bool = true;

    fn is_calm(position: &Position) -> bool {
        let (board, (me, you)) = (position.board, position.me_and_you());
        position.ending().is_none() && (me & board.hot(you) | board.besieged(you) & !me).is_empty()
    }

    fn parents(position: &Position) -> Vec<Position> {
        position.parents()
    }

    fn bare_boards(KnightTier { board, jumps, .. }: KnightTier) -> Vec<Position> {
        let bare = |jumps_left| Position {
            board,
            jumps,
            jumps_left,
            side: Side::White,
            white: Squares::NONE,
            black: Squares::NONE,
        };
        (1..=jumps).map(bare).collect()
    }

    fn title(tier: KnightTier) -> String {
        format!("{0} v {0}", tier.knights)
    }

    fn label(tier: KnightTier, plane: usize, side: Option<Side>) -> Label {
        let left = if tier.kind == Kind::Open { tier.jumps } else { plane as u32 + 1 };
        let fields = json!({ "knights": tier.knights, "jumps_left": left });
        let mut label = Label { title: Self::title(tier), fields }.with_side(side);
        if tier.jumps > 1 {
            label.title += &format!(", {left} left");
        }
        label
    }

    fn men_a_side(tier: KnightTier) -> Option<(u32, &'static str)> {
        Some((tier.knights, "knights"))
    }

    /// Both knights leave the board, so the jump does not win.
    fn can_capture_far(position: &Position) -> bool {
        let board = position.board;
        let far = if position.side == Side::White { board.far() } else { board.home() };
        position.moves().into_iter().any(|jump| far.has(jump.to) && position.captures(jump))
    }
}
