//! One enum each for the games, tables and positions of all families, made from their list.
//!
//! The macros here run generic code on whichever family a value belongs to. Within that code, a
//! second name such as `F` in `tier: F` is the family's type.

use crate::games::{self, Family, PositionOf, families};

/// Something to build: a Knight Break game such as `5x5r2`, an ending such as `km1:KQvKR`, or all
/// endings of up to so many men, such as `km2:4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(crate) AnyGame);

/// A legal or finished position of any game. It prints in its game's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) AnyPosition);

macro_rules! declare_enums {
    ({} $($(#[$only:meta])* $name:ident($folder:ident::$family:ident),)*) => {
        /// The game behind a [`Game`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AnyGame {
            $($(#[$only])* #[doc = stringify!($folder)] $name(games::$folder::$family),)*
        }

        /// One table of any game.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TableId {
            $(
                $(#[$only])* #[doc = stringify!($folder)]
                $name(<games::$folder::$family as Family>::Tier),
            )*
        }

        /// The position behind a [`Position`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AnyPosition {
            $($(#[$only])* #[doc = stringify!($folder)] $name(PositionOf<games::$folder::$family>),)*
        }

        $($(#[$only])* const _: () = {
            type F = games::$folder::$family;

            impl From<F> for Game {
                fn from(game: F) -> Self {
                    Self(AnyGame::$name(game))
                }
            }

            impl From<<F as Family>::Tier> for TableId {
                fn from(tier: <F as Family>::Tier) -> Self {
                    Self::$name(tier)
                }
            }

            impl From<PositionOf<F>> for Position {
                fn from(position: PositionOf<F>) -> Self {
                    Self(AnyPosition::$name(position))
                }
            }

            impl Listed for F {
                fn own(position: &Position) -> Option<&PositionOf<Self>> {
                    if let AnyPosition::$name(own) = &position.0 { Some(own) } else { None }
                }
            }
        };)*
    };
}
families!(declare_enums {});

/// A family that is on the list.
pub(super) trait Listed: Family {
    /// The position, if it is of this family.
    fn own(position: &Position) -> Option<&PositionOf<Self>>;
}

macro_rules! match_family {
    (
        { $kind:ident, $any:expr, $inner:ident, $alias:ident, $body:expr }
        $($(#[$only:meta])* $name:ident($folder:ident::$family:ident),)*
    ) => {
        match $any {
            $($(#[$only])* $crate::catalog::$kind::$name($inner) => {
                type $alias = $crate::games::$folder::$family;
                $body
            })*
        }
    };
}

macro_rules! try_each_family {
    (
        { $alias:ident, $body:expr }
        $($(#[$only:meta])* $name:ident($folder:ident::$family:ident),)*
    ) => {
        'search: {
            $($(#[$only])* {
                type $alias = $crate::games::$folder::$family;
                if let found @ Some(_) = $body {
                    break 'search found;
                }
            })*
            None
        }
    };
}

/// The first `Some` that the code gives for a family, in the order of the list.
macro_rules! find_family {
    ($alias:ident => $body:expr) => {
        $crate::games::families!($crate::catalog::any::try_each_family { $alias, $body })
    };
}

/// Runs generic code on what a [`Game`] holds.
macro_rules! with_game {
    ($any:expr, $game:ident => $body:expr) => {
        $crate::catalog::with_game!($any, $game: _F => $body)
    };
    ($any:expr, $game:ident: $alias:ident => $body:expr) => {
        $crate::games::families!(
            $crate::catalog::any::match_family { AnyGame, $any.0, $game, $alias, $body }
        )
    };
}

/// Runs generic code on the tier that a [`TableId`] names.
macro_rules! with_tier {
    ($id:expr, $tier:ident => $body:expr) => {
        $crate::catalog::with_tier!($id, $tier: _F => $body)
    };
    ($id:expr, $tier:ident: $alias:ident => $body:expr) => {
        $crate::games::families!(
            $crate::catalog::any::match_family { TableId, $id, $tier, $alias, $body }
        )
    };
}

/// Runs generic code on what a [`Position`] holds.
macro_rules! with_position {
    ($any:expr, $position:ident => $body:expr) => {
        $crate::catalog::with_position!($any, $position: _F => $body)
    };
    ($any:expr, $position:ident: $alias:ident => $body:expr) => {
        $crate::games::families!(
            $crate::catalog::any::match_family { AnyPosition, $any.0, $position, $alias, $body }
        )
    };
}

pub(crate) use find_family;
pub(crate) use match_family;
pub(crate) use try_each_family;
pub(crate) use with_game;
pub(crate) use with_position;
pub(crate) use with_tier;
