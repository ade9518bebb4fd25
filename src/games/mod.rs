//! The families of games, one to a folder. None knows of another.
//!
//! A folder holds all that is particular to its games, and offers it through [`Family`]. One line
//! in the list below makes it a module and brings it to every command: see `docs/adding-a-game.md`.

#[cfg(feature = "building")]
mod buildable;
mod family;

#[cfg(feature = "building")]
pub use buildable::{Buildable, Census, Reachable};
pub use family::{Family, Label, PositionOf};

/// Hands the list of families to another macro, after that macro's own input.
///
/// A game's name goes to the first family that [claims](Family::claims) it. The last two claim
/// whatever is left, so that they can say what is wrong with it: a new line goes at the top.
macro_rules! families {
    ($($apply:ident)::+ { $($input:tt)* }) => {
        $($apply)::+! {
            { $($input)* }
            #[cfg(feature = "hexapawn")] Hexapawn(hexapawn::Board),
            Cube(cube::Selection),
            Knights(knights::Variant),
        }
    };
}
pub(crate) use families;

macro_rules! declare_folders {
    ({} $($(#[$only:meta])* $name:ident($folder:ident::$family:ident),)*) => {
        $($(#[$only])* pub mod $folder;)*
    };
}
families!(declare_folders {});

// `cargo fmt` does not look inside macros. These lines only show it the way.
#[cfg(false)]
mod cube;
#[cfg(false)]
mod knights;
