//! Draws the full screen. Colour only repeats what the characters say.

use std::time::Instant;

use ggzbot_core::Seat;
use ggzbot_core::presentation::{Colour, Scene, Tile};
use ggzbot_formats::text::{Escaped, join};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::picker::{CursorStop, Picker};
use super::screen_state::ScreenState;
use crate::human::table_display::TableDisplay;

const LEAST_WIDTH: u16 = 60;
const LEAST_HEIGHT: u16 = 20;
const MOST_WORD_ROWS: usize = 5;
const TILE_WIDTH: usize = 4;

type Lines = Vec<Line<'static>>;

#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub has_colour: bool,
}

impl Palette {
    /// Fixed colours of the 256, since a theme may make any of the first 16 unreadable.
    fn paint(self, colour: Colour, ground: u8) -> Style {
        let colour = match colour {
            Colour::Black => 16,
            Colour::Red => 160,
            Colour::Green => 22,
            Colour::Blue => 20,
            Colour::Purple => 90,
            Colour::White => 231,
            Colour::None => 150,
        };
        let painted = Style::new().fg(Color::Indexed(colour)).bg(Color::Indexed(ground));
        if self.has_colour { painted } else { Style::new() }
    }

    fn card(self, tile: &Tile, is_usable: bool) -> Span<'static> {
        let style = match (is_usable, tile.is_trump) {
            (false, _) => self.paint(tile.colour, 246),
            _ if !self.has_colour => Style::new().reversed(),
            (true, true) => self.paint(tile.colour, 229),
            (true, false) => self.paint(tile.colour, 231),
        };
        Span::styled(format!("{:>3} ", tile.face), style)
    }

    fn cards(self, tiles: &[Tile]) -> impl Iterator<Item = Span<'static>> {
        // Many cards lie closer, so that the longest straight still fits its line.
        let is_long = tiles.len() > 6;
        tiles.iter().map(move |tile| match self.card(tile, true) {
            card if is_long => card.content(format!("{} ", tile.face)),
            card => card,
        })
    }
}

pub(super) fn draw(frame: &mut Frame, state: &ScreenState<'_>, palette: Palette) {
    let (whole, display) = (frame.area(), &state.display);
    if whole.width < LEAST_WIDTH || whole.height < LEAST_HEIGHT {
        let message = format!("The game needs a window of {LEAST_WIDTH} by {LEAST_HEIGHT}.");
        return frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), whole);
    }
    let picker = state.picker();
    let width = usize::from(whole.width) - 2;
    let hand = match display.scene.board_width {
        None => hand(&display.scene.tiles, picker, width, palette),
        Some(_) => Vec::new(),
    };
    let words = picker.map(|picker| words(picker, display, width)).unwrap_or_default();
    let rows = |count: usize| Constraint::Length(count as u16);
    let ([one, two], fill) = ([1, 2].map(rows), Constraint::Fill(1));
    let heights = [one, two, fill, rows(hand.len()), one, rows(words.len().max(1)), two, one];
    let [title, head, middle, hand_area, prompt_area, words_area, remark, keys_area] =
        Layout::vertical(heights).areas(whole);
    let inner = |area: Rect| Rect { x: area.x + 1, width: area.width - 2, ..area };
    frame.render_widget(Line::from(format!(" {}", state.io.title)).reversed(), title);
    let Scene { score, headline, .. } = &display.scene;
    let lines = vec![Line::from(score.as_str()).bold(), headline.as_str().into()];
    frame.render_widget(Paragraph::new(lines), inner(head));
    draw_table(frame, inner(middle), display, picker, palette);
    frame.render_widget(Paragraph::new(hand), inner(hand_area));
    frame.render_widget(Line::from(prompt(state)).bold(), inner(prompt_area));
    frame.render_widget(Paragraph::new(words), inner(words_area));
    let remark_text = Paragraph::new(state.remark.as_str()).wrap(Wrap { trim: true });
    frame.render_widget(remark_text, inner(remark));
    let keys = Line::from(format!(" {}", keys(state, picker, width)));
    frame.render_widget(keys.reversed(), keys_area);
}

fn draw_table(
    frame: &mut Frame,
    area: Rect,
    display: &TableDisplay,
    picker: Option<&Picker>,
    palette: Palette,
) {
    let board = display.scene.board_width.map(|width| board(display, width, picker, palette));
    let board_width =
        board.iter().flatten().map(Line::width).max().map_or(0, |width| width as u16 + 3);
    let below_head = Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area };
    let [left, right] = Layout::horizontal([Constraint::Length(board_width), Constraint::Fill(1)])
        .areas(below_head);
    frame.render_widget(Paragraph::new(board.unwrap_or_default()), left);

    let mut lines = seats(display, palette);
    let row = |(title, tiles): &(String, Vec<Tile>)| {
        [format!("{title}: ").into()].into_iter().chain(palette.cards(tiles)).collect()
    };
    lines.extend(display.scene.rows.iter().map(row));
    lines.extend(last_trick(display, right.width.into(), palette));
    lines.push(Line::default());
    let log = display.log.iter().flat_map(|line| wrapped(line, right.width.into()));
    let log: Vec<_> = log.map(|line| Line::from(line).dim()).collect();
    let room = usize::from(right.height).saturating_sub(lines.len());
    lines.extend_from_slice(&log[log.len().saturating_sub(room)..]);
    frame.render_widget(Paragraph::new(lines), right);
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

fn seats(display: &TableDisplay, palette: Palette) -> Lines {
    let name = |seat: Seat| display.label(seat);
    let widest = |text: &dyn Fn(Seat) -> usize| display.seats().map(text).max().unwrap_or(0);
    let names = widest(&|seat| name(seat).chars().count());
    let captions = widest(&|seat| display.caption(seat).chars().count()).max(14);
    let line = |seat: Seat| {
        let mut line =
            Line::from(format!("{:names$}  {:captions$}  ", name(seat), display.caption(seat)));
        match display.laid_by(seat) {
            Some([]) => line.push_span("pass"),
            Some([square]) if display.scene.board_width.is_some() => {
                line.push_span(square.name.clone())
            }
            tiles => line.extend(palette.cards(tiles.unwrap_or_default())),
        }
        line
    };
    display.seats().map(line).collect()
}

/// Its first plays give way if the line is too short.
fn last_trick(display: &TableDisplay, width: usize, palette: Palette) -> Option<Line<'static>> {
    let (taker, trick) = display.last_trick.as_ref()?;
    let plays: Vec<_> =
        trick.iter().map(|(_, tiles)| tiles).filter(|tiles| !tiles.is_empty()).collect();
    let line = |skipped: usize| {
        let dots = if skipped > 0 { " ..." } else { "" };
        let mut line = Line::from(format!("Last trick, to {}:{dots}", display.names.of(*taker)));
        for tiles in &plays[skipped..] {
            line.push_span(" ");
            line.extend(palette.cards(tiles));
        }
        line
    };
    (0..plays.len()).map(line).find(|line| line.width() <= width)
}

fn board(display: &TableDisplay, width: usize, picker: Option<&Picker>, palette: Palette) -> Lines {
    let latest = display.trick.last().and_then(|(_, tiles)| tiles.first());
    let cell = |(place, tile): (usize, &Tile)| {
        let face = match tile.colour {
            _ if picker.is_some_and(|picker| picker.offers(place)) => "*",
            Colour::Black | Colour::White if palette.has_colour => "●",
            _ => &tile.face,
        };
        let style = palette.paint(tile.colour, 28);
        match picker.map(|picker| picker.cursor) {
            Some(CursorStop::Tile(own)) if own == place => {
                Span::styled(format!("[{face}]"), style.reversed())
            }
            _ if latest.is_some_and(|latest| latest.name == tile.name) => {
                Span::styled(format!("({face})"), style)
            }
            _ => Span::styled(format!(" {face} "), style),
        }
    };
    let cells: Vec<Span<'static>> = display.scene.tiles.iter().enumerate().map(cell).collect();
    let letters: String = ('a'..).take(width).map(|letter| format!(" {letter} ")).collect();
    let row = |(number, cells): (usize, &[Span<'static>])| {
        [format!("{number} ").into()].into_iter().chain(cells.to_vec()).collect()
    };
    let rows = (1..).zip(cells.chunks(width)).map(row);
    [format!("  {letters}").into()].into_iter().chain(rows).collect()
}

/// Three lines: the raised cards, the others, and the cursor with a dot under each usable card.
fn hand(tiles: &[Tile], picker: Option<&Picker>, width: usize, palette: Palette) -> Lines {
    let gap = if tiles.len() * (TILE_WIDTH + 1) <= width { " " } else { "" };
    let is_usable = |place| picker.is_some_and(|picker| picker.offers(place));
    let has_choice = (0..tiles.len()).any(is_usable);
    let first_choice = picker.and_then(|picker| picker.turn.choices.first());
    let is_in_order = first_choice.is_some_and(|choice| choice.binding.is_ordered);
    let mut lines = vec![Line::default(); 3];
    for (place, tile) in tiles.iter().enumerate() {
        let card = palette.card(tile, !has_choice || is_usable(place));
        let slot = |text: &str| Span::from(format!("{text:^TILE_WIDTH$}"));
        let raised = picker.map(Picker::raised).unwrap_or_default();
        let [high, low] = match raised.iter().position(|name| *name == tile.name) {
            Some(number) if is_in_order => [card, slot(&(number + 1).to_string())],
            Some(_) => [card, slot("")],
            None => [slot(""), card],
        };
        let is_here = picker.is_some_and(|picker| picker.cursor == CursorStop::Tile(place));
        let dot = if is_usable(place) { "·" } else { "" };
        let spans = [high, low, slot(if is_here { "▲" } else { dot })];
        lines.iter_mut().zip(spans).for_each(|(line, span)| line.extend([span, gap.into()]));
    }
    lines
}

/// The rows around the cursor.
fn words(picker: &Picker, display: &TableDisplay, width: usize) -> Lines {
    if display.scene.board_width.is_some() {
        let labels = join(picker.turn.choices.iter().map(|choice| &choice.binding.label), " ");
        return wrapped(&labels, width).into_iter().map(Line::from).collect();
    }
    picker.width.set(width);
    let word = |&choice: &usize| match (&picker.binding(choice).label, picker.cursor) {
        (label, cursor) if cursor == CursorStop::Word(choice) => {
            Span::from(format!(">{label}<")).reversed()
        }
        (label, _) => Span::from(format!("[{label}]")),
    };
    let rows = picker.rows();
    let has_cursor =
        |row: &Vec<usize>| row.iter().any(|&choice| picker.cursor == CursorStop::Word(choice));
    let own = rows.iter().position(has_cursor).unwrap_or(0);
    let line =
        |row: &Vec<usize>| row.iter().map(word).flat_map(|span| [span, " ".into()]).collect();
    let mut rows: Lines = rows.iter().map(line).collect();
    if rows.len() > MOST_WORD_ROWS {
        let (all, shown) = (rows.len(), MOST_WORD_ROWS - 1);
        let first = own / shown * shown;
        rows = rows.into_iter().skip(first).take(shown).collect();
        let (page, pages) = (first / shown + 1, all.div_ceil(shown));
        rows.push(Line::from(format!("Page {page} of {pages}. Down goes on.")).dim());
    }
    rows
}

fn prompt(state: &ScreenState<'_>) -> String {
    let left =
        state.closing.map(|time| time.saturating_duration_since(Instant::now()).as_secs() + 1);
    match (state.picker().map(|picker| &picker.turn.prompt.text), left) {
        (Some(text), Some(seconds)) => {
            format!("{text} The chance goes by in {seconds} s, unless you press a key.")
        }
        (Some(text), None) => text.clone(),
        (None, _) if state.question.is_some() => "The game is over.".to_owned(),
        (None, _) => "Waiting for the others...".to_owned(),
    }
}

fn keys(state: &ScreenState<'_>, picker: Option<&Picker>, width: usize) -> String {
    if !state.typed.is_empty() {
        let hidden = state.typed.chars().count().saturating_sub(width - 3);
        return format!("> {}_", Escaped(state.typed.chars().skip(hidden).collect::<String>()));
    }
    let mut keys = match picker {
        Some(picker) => {
            let enter = picker.intent().map_or("mark", |choice| &picker.binding(choice).label);
            let mark = picker.takes_marks().then_some("Space: mark");
            let others = ["Arrows: choose"].into_iter().chain(mark).chain(["?: hint"]);
            [format!("Enter: {enter}")].into_iter().chain(others.map(str::to_owned)).collect()
        }
        None if state.question.is_some() => {
            ["Enter: another game", "^R: review"].map(str::to_owned).into()
        }
        None => Vec::new(),
    };
    keys.extend(state.io.lobby.as_ref().map(|_| "say TEXT".to_owned()));
    keys.extend(["^S: save", "Esc: leave"].map(str::to_owned));
    // The keys for choosing give way first, since a long move has been made with them.
    while keys.len() > 2 && keys.join("  ").chars().count() > width {
        keys.remove(1);
    }
    keys.join("  ")
}
