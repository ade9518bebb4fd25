//! Tables of text for a terminal.

/// Lines up cells: to the left in the columns of text, and to the right in the others.
pub fn columns(lines: &[Vec<String>], text: &[usize]) -> String {
    let width = |at: usize| lines.iter().filter_map(|line| line.get(at)).map(String::len).max();
    let cell = |(at, cell): (usize, &String)| {
        let width = width(at).unwrap_or(0);
        if text.contains(&at) { format!("{cell:<width$}  ") } else { format!("{cell:>width$}  ") }
    };
    let line = |cells: &Vec<String>| cells.iter().enumerate().map(cell).collect::<String>();
    lines.iter().map(|cells| line(cells).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
