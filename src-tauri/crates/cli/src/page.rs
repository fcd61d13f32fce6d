//! Output for people. Everything that goes onto a page is made harmless on the way.

use std::fmt::Display;

use anstyle::{AnsiColor, Color, Style};
use unicode_width::UnicodeWidthStr;
use wakeline_core::Time;
use wakeline_core::kernel::text::{clip, printable};

pub const GOOD: Style = Style::new().fg_color(Some(Color::Ansi(AnsiColor::Green)));
pub const WARNING: Style = Style::new().fg_color(Some(Color::Ansi(AnsiColor::Yellow)));
pub const BAD: Style = Style::new().fg_color(Some(Color::Ansi(AnsiColor::Red)));
pub const QUIET: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();

/// The most bytes in a cell, outside the last column.
const CELL_LIMIT: usize = 60;

/// A piece of text that is safe to print, with its style.
pub struct Cell {
    text: String,
    style: Style,
}

impl<T: Display> From<T> for Cell {
    fn from(text: T) -> Cell {
        styled(text, Style::new())
    }
}

pub fn styled(text: impl Display, style: Style) -> Cell {
    Cell { text: printable(&text.to_string()), style }
}

/// Stands in for a missing value.
pub fn dash() -> Cell {
    styled("-", QUIET)
}

/// A value, or a dash in its place.
pub fn or_dash(value: Option<impl Display>) -> Cell {
    value.map_or_else(dash, Cell::from)
}

/// A value, or an empty cell, which `Page::fields` leaves out.
pub fn or_blank(value: Option<impl Display>) -> Cell {
    match value {
        Some(value) => value.into(),
        None => "".into(),
    }
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let texts: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    texts.join(separator)
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($crate::page::Cell::from($cell)),+] };
}
pub(crate) use row;

/// The moment that times on a page are told from.
#[derive(Clone, Copy)]
pub struct Clock(Time);

impl Clock {
    /// `5m ago`, `in 2h`, or the date when it is over a month away.
    pub fn tell(self, time: Time) -> String {
        let amount = match time.millis().abs_diff(self.0.millis()) / 1000 {
            0 => return "now".into(),
            seconds @ ..90 => format!("{seconds}s"),
            seconds @ ..5400 => format!("{}m", (seconds + 30) / 60),
            seconds @ ..129_600 => format!("{}h", (seconds + 1800) / 3600),
            seconds @ ..2_678_400 => format!("{}d", (seconds + 43_200) / 86_400),
            _ => return time.date(),
        };
        if time > self.0 { format!("in {amount}") } else { format!("{amount} ago") }
    }

    /// Like `tell`, with `otherwise` where there is no time.
    pub fn tell_or(self, time: Option<Time>, otherwise: &str) -> String {
        match time {
            Some(time) => self.tell(time),
            None => otherwise.to_owned(),
        }
    }
}

pub struct Page {
    text: String,
    pub clock: Clock,
}

impl Page {
    /// A page of a receipt that shows the moment `as_of`.
    pub fn new(as_of: Time, now: Time) -> Page {
        let mut page = Page { text: String::new(), clock: Clock(as_of) };
        if as_of.millis().abs_diff(now.millis()) > 60_000 {
            page.note(format!("As of {as_of}"));
        }
        page
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn line(&mut self, text: impl Into<Cell>) {
        let Cell { text, style } = text.into();
        self.text += &format!("{style}{text}{style:#}\n");
    }

    pub fn note(&mut self, text: impl Display) {
        self.line(styled(text, QUIET));
    }

    pub fn heading(&mut self, text: impl Display) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(styled(text, STRONG));
    }

    /// Text that keeps its line breaks.
    pub fn paragraph(&mut self, text: &str) {
        for line in text.lines() {
            self.line(line);
        }
    }

    /// Rows under headers, or `empty` when there are none.
    pub fn table(
        &mut self,
        headers: &[&str],
        rows: impl IntoIterator<Item = Vec<Cell>>,
        empty: &str,
    ) {
        let mut rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        if rows.is_empty() {
            self.note(empty);
            return;
        }
        rows.insert(0, headers.iter().map(|header| styled(header.to_uppercase(), QUIET)).collect());
        self.columns(rows);
    }

    /// Labels and their values. A label with no value is left out.
    pub fn fields<'l>(&mut self, fields: impl IntoIterator<Item = (&'l str, Cell)>) {
        let mut rows = Vec::new();
        for (label, value) in fields {
            if !value.text.is_empty() {
                rows.push(vec![styled(label, QUIET), value]);
            }
        }
        self.columns(rows);
    }

    /// Says that a list was cut, and how to see the rest.
    pub fn more(&mut self, cut: bool) {
        if cut {
            self.note("There are more. Raise --limit to see them.");
        }
    }

    /// Aligns the cells. The last of a row is never cut, and sets no width.
    fn columns(&mut self, mut rows: Vec<Vec<Cell>>) {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or_default()];
        for row in &mut rows {
            let padded = row.len().saturating_sub(1);
            for (cell, width) in row[..padded].iter_mut().zip(&mut widths) {
                cell.text = clip(&cell.text, CELL_LIMIT);
                *width = cell.text.width().max(*width);
            }
        }
        for row in rows {
            let mut line = String::new();
            for (Cell { text, style }, width) in row.iter().zip(&widths) {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                line += &format!("{style}{text}{style:#}{padding}  ");
            }
            self.text += line.trim_end();
            self.text.push('\n');
        }
    }
}
