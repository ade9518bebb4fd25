//! A position as SVG, with the levels of a cube side by side.

use super::words::Language;
use crate::catalog::Position;
use crate::puzzles::layout::Layout;

/// The side of a cell, on which `men.svg` draws its men, and the room for coordinates.
const CELL: usize = 100;
const MARGIN: usize = 60;

pub fn diagram(position: &Position, language: Language) -> String {
    let Layout(levels) = Layout::of(position);
    let (ranks, files) = (levels[0].len(), levels[0][0].len());
    let (width, height) = (files * CELL, ranks * CELL);
    let top = if levels.len() > 1 { MARGIN + 10 } else { 10 };
    let mut svg = format!(
        r#"<svg viewBox="0 0 {} {}" role="img" aria-label="{position}">"#,
        levels.len() * (MARGIN + width) + 10,
        top + height + MARGIN
    );
    let label = |x: usize, y: usize, text: &str| format!(r#"<text x="{x}" y="{y}">{text}</text>"#);
    for (level, rows) in levels.iter().enumerate() {
        let left = level * (MARGIN + width) + MARGIN;
        if levels.len() > 1 {
            let name = format!("{} {}", language.of("Level", "Уровень"), level + 1);
            svg += &label(left + width / 2, top - 20, &name);
        }
        for (file, name) in ('a'..).take(files).enumerate() {
            svg += &label(left + file * CELL + CELL / 2, top + height + 48, &name.to_string());
        }
        for (row, cells) in rows.iter().enumerate() {
            let (y, rank) = (top + row * CELL, ranks - 1 - row);
            svg += &label(left - 24, y + 64, &(rank + 1).to_string());
            for (file, man) in cells.iter().enumerate() {
                let x = left + file * CELL;
                if (level + rank + file).is_multiple_of(2) {
                    svg += &format!(r#"<path class="dark" d="M{x} {y}h{CELL}v{CELL}h-{CELL}z"/>"#);
                }
                if let Some(man) = man {
                    let side = if man.is_uppercase() { "white" } else { "black" };
                    let kind = man.to_ascii_uppercase();
                    svg += &format!(r##"<use class="{side}" href="#{kind}" x="{x}" y="{y}"/>"##);
                }
            }
        }
        svg += &format!(r#"<path class="frame" d="M{left} {top}h{width}v{height}h-{width}z"/>"#);
    }
    svg + "</svg>"
}
