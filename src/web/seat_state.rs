//! What a person's page shows of the game, and what it is asked. It owns no socket and no clock.

use std::collections::{BTreeMap, VecDeque};

use ggzbot_core::Fault;
use ggzbot_core::records::LoggedGame;
use ggzbot_core::rules::RuleMap;
use ggzbot_formats::text::join;

use super::frame::Frame;
use super::messages::{self, GameResult, Line, Message, Question};
use super::offer::rule_texts;
use super::refusal::Refusal;
use crate::human::hint::{HintText, describe_hint, take_hint};
use crate::human::seat::{Choice, Finish, Hint, Reply, Shown, Turn, Update};
use crate::human::table_display::TableDisplay;

/// How many lines of the game, and how many from beside it, a page gets back after a reload.
const LONGEST_HISTORY: usize = 60;

struct OpenTurn {
    number: u64,
    turn: Turn,
    is_hint_asked: bool,
    hint: Option<Message>,
}

#[derive(Default)]
pub(super) struct SeatState {
    display: TableDisplay,
    /// Of the running game or the last one; `None` before the first.
    rules: Option<BTreeMap<String, String>>,
    turn: Option<OpenTurn>,
    questions: u64,
    /// Tiles that the person has chosen together, and that the game takes one turn at a time.
    chosen_tiles: VecDeque<String>,
    /// With the way to ask for another game.
    result: Option<(GameResult, Option<Reply>)>,
    lines: VecDeque<Line>,
    /// For the page, in order.
    pub outbox: Vec<Message>,
}

impl SeatState {
    pub(super) fn has_begun(&self) -> bool {
        self.rules.is_some()
    }

    /// `keep` stores a finished game for a review, and gives its name there.
    pub(super) fn take(&mut self, update: Update, keep: &dyn Fn(LoggedGame) -> String) {
        match update {
            Update::Shown(shown) => self.show(*shown),
            Update::Turn(turn) => self.ask(turn),
            Update::Withdrawn => self.withdraw(),
            Update::Note(text) | Update::Failed(text) => self.add_line(Line::Notice { text }),
            Update::Over(finish, reply) => self.end(finish, Some(reply), keep),
            Update::Watched(finish) => self.end(finish, None, keep),
            Update::TableEnded(_) => {}
        }
    }

    pub(super) fn add_line(&mut self, line: Line) {
        self.lines.push_back(line.clone());
        self.lines.drain(..self.lines.len().saturating_sub(LONGEST_HISTORY));
        self.outbox.push(Message::Line(line));
    }

    fn begin(&mut self, rules: &RuleMap) {
        let rules = self.rules.insert(rule_texts(rules)).clone();
        (self.result, self.chosen_tiles) = Default::default();
        self.outbox.push(Message::Began { rules });
    }

    fn show(&mut self, mut shown: Shown) {
        // A board does not show the order of its moves.
        if let (Some(_), [(seat, tiles)]) = (shown.scene.board_width, &shown.event_display.laid[..])
        {
            let squares = join(tiles.iter().map(|tile| &tile.name), " ");
            shown.event_display.news = Some(format!("{} plays {squares}.", shown.names.of(*seat)));
        }
        shown.new_game.iter().for_each(|rules| self.begin(rules));
        let (pause, news) = (self.display.pause_before(&shown), shown.event_display.news.clone());
        let changes_sheet = shown.new_game.is_some() || shown.event_display.scores.is_some();
        self.display.show(shown);
        self.outbox.push(Message::Frame(Box::new(Frame::of(&self.display, pause, news))));
        self.outbox.extend(changes_sheet.then(|| sheets(&self.display)));
    }

    fn ask(&mut self, turn: Turn) {
        let chosen = self.chosen_tiles.pop_front().filter(|_| !turn.prompt.slots.is_empty());
        let chosen = chosen.and_then(|tile| choice_with(&turn, &[tile]));
        if let Some(choice) = chosen.or(turn.declining.filter(|_| self.display.has_waived(&turn))) {
            _ = turn.reply.send(Some(choice));
            return;
        }
        self.questions += 1;
        let open = OpenTurn { number: self.questions, turn, is_hint_asked: false, hint: None };
        self.outbox.push(question(self.turn.insert(open)));
    }

    fn withdraw(&mut self) {
        self.outbox.extend(self.turn.take().map(|_| Message::Withdrawn));
    }

    fn end(&mut self, finish: Finish, reply: Option<Reply>, keep: &dyn Fn(LoggedGame) -> String) {
        let told = self.display.totals.add(&finish);
        self.display.note(told);
        let Finish { verdict, points, game } = finish;
        let result =
            GameResult { verdict, points, review: game.map(keep), asks_again: reply.is_some() };
        self.outbox.extend([sheets(&self.display), Message::Over(result.clone())]);
        self.result = Some((result, reply));
    }

    /// An answer to a question that has gone meanwhile is dropped.
    pub(super) fn choose(&mut self, question: u64, choice: usize) -> Result<(), Refusal> {
        let Some(OpenTurn { turn, .. }) = self.turn.as_ref().filter(|open| open.number == question)
        else {
            return Ok(());
        };
        turn.choices.get(choice).ok_or(Refusal::NoSuchMove)?;
        self.display.note_answer(turn, choice);
        _ = turn.reply.send(Some(choice));
        self.withdraw();
        Ok(())
    }

    /// Takes tiles for the slots, as one choice or as one for each tile.
    pub(super) fn fill(&mut self, question: u64, tiles: Vec<String>) -> Result<(), Refusal> {
        let Some(OpenTurn { turn, .. }) = self.turn.as_ref().filter(|open| open.number == question)
        else {
            return Ok(());
        };
        if let Some(choice) = choice_with(turn, &tiles) {
            return self.choose(question, choice);
        }
        let each: Option<Vec<usize>> =
            tiles.chunks(1).map(|tile| choice_with(turn, tile)).collect();
        let first = each.filter(|each| each.len() <= turn.prompt.slots.len());
        let first = first.and_then(|each| each.first().copied()).ok_or(Refusal::NoSuchMove)?;
        self.chosen_tiles = tiles.into_iter().skip(1).collect();
        self.choose(question, first)
    }

    /// Lets a chance to speak out of turn go by, so that nobody waits for an absent person's.
    pub(super) fn decline_chance(&mut self) {
        if let Some(OpenTurn { turn, .. }) =
            self.turn.take_if(|open| open.turn.prompt.is_fleeting && open.turn.declining.is_some())
        {
            _ = turn.reply.send(turn.declining);
        }
    }

    pub(super) fn ask_for_another_game(&mut self) {
        if let Some((result, reply)) = &mut self.result
            && let Some(reply) = reply.take()
        {
            (_, result.asks_again) = (reply.send(Some(0)), false);
            self.outbox.push(Message::Over(result.clone()));
        }
    }

    /// The work of finding a hint, unless that has been handed out before.
    pub(super) fn hint_job(
        &mut self,
        question: u64,
    ) -> Option<impl FnOnce() -> Result<Hint, Fault> + Send + use<>> {
        let open = self.turn.as_mut().filter(|open| open.number == question)?;
        self.outbox.extend(open.hint.clone());
        (!std::mem::replace(&mut open.is_hint_asked, true)).then(|| take_hint(&mut open.turn))
    }

    pub(super) fn give_hint(&mut self, question: u64, hint: &Result<Hint, Fault>) {
        let Some(open) = self.turn.as_mut().filter(|open| open.number == question) else { return };
        let binding = |place: usize| open.turn.choices.get(place).map(|choice| &choice.binding);
        let label = |place| binding(place).map(|own| own.label.clone()).unwrap_or_default();
        let choice = hint.as_ref().ok().map(|&(choice, _)| choice);
        let tiles = choice.and_then(binding).map(|own| own.tiles.clone()).unwrap_or_default();
        let HintText { advice, why } = describe_hint(&open.turn, hint, &label);
        self.outbox
            .push(open.hint.insert(Message::Hint { question, choice, tiles, advice, why }).clone());
    }

    /// Tells a new page all that it needs, in place of what was waiting for the last.
    pub(super) fn repeat_all(&mut self) {
        let log = &self.display.log;
        let news = log.iter().skip(log.len().saturating_sub(LONGEST_HISTORY));
        let news = news.map(|text| Line::News { text: text.clone() });
        self.outbox = news.chain(self.lines.iter().cloned()).map(Message::Line).collect();
        if let Some(rules) = self.rules.clone() {
            let frame = Message::Frame(Box::new(Frame::of(&self.display, Some(0), None)));
            self.outbox.extend([Message::Began { rules }, frame, sheets(&self.display)]);
        }
        self.outbox.extend(self.turn.as_ref().map(question));
        self.outbox.extend(self.result.as_ref().map(|(result, _)| Message::Over(result.clone())));
    }
}

fn sheets(display: &TableDisplay) -> Message {
    Message::Sheets { deals: display.deals.clone(), games: display.totals.sheet.clone() }
}

/// The choice that takes just these tiles, in this order.
fn choice_with(turn: &Turn, tiles: &[String]) -> Option<usize> {
    turn.choices.iter().position(|choice| !tiles.is_empty() && choice.binding.tiles == tiles)
}

fn question(OpenTurn { number, turn, .. }: &OpenTurn) -> Message {
    let listed = |Choice { binding, .. }: &Choice| messages::Choice {
        label: binding.label.clone(),
        tiles: binding.tiles.clone(),
        is_wager: binding.is_wager,
        menu: binding.menu.clone(),
    };
    // Tichu's exchange has 2,184 choices.
    let is_listed = !turn.choices.iter().all(|choice| choice.binding.is_ordered);
    let prompt = turn.prompt.clone();
    Message::Question(Box::new(Question {
        number: *number,
        text: prompt.text,
        detail: prompt.detail,
        is_fleeting: prompt.is_fleeting,
        slots: prompt.slots,
        combines_tiles: prompt.combines_tiles,
        choices: turn.choices.iter().filter(|_| is_listed).map(listed).collect(),
        declining: turn.declining,
    }))
}
