//! What a game supplies to be carried, and its rules as options of the table.

use ggzbot_core::cards::Card;
use ggzbot_core::rules::{RuleMap, amend, to_map};
use ggzbot_core::{Game, RuleError, Seat};
use ggzbot_ggz::cards::{NO_SUIT, OfferedBid, WireBid};

use super::wire_event::WireEvent;

/// What GGZCards needs to know of a game. Its seats are positions.
pub(crate) trait Carried: Game {
    const TITLE: &'static str;
    /// Starts the greeting, so that a stream shows its game at once.
    const LETTER: u8;
    /// The rules that a table may switch on or off, each with its prompt.
    const OPTIONS: &'static [(&'static str, &'static str)];
    /// So many options are always sent. A later one may be left out while it is off.
    const REQUIRED_OPTIONS: usize = Self::OPTIONS.len();

    fn table_rules() -> Self::Rules {
        Self::Rules::default()
    }

    /// `None` for an event that no table has.
    fn wire_event(event: &Self::Event) -> Option<WireEvent>;
    fn event(wire_event: WireEvent) -> Option<Self::Event>;

    fn offer(action: &Self::Action) -> Offer;
    fn bid_action(bid: WireBid) -> Option<Self::Action>;
    fn card_action(card: Card) -> Self::Action;

    /// The label of the button behind which a legal bid is kept, so that the first list is short.
    fn submenu(_action: &Self::Action, _legal: &[Self::Action]) -> Option<&'static str> {
        None
    }

    /// How many cards a seat has before the first trick.
    fn hand_size(view: &Self::View) -> usize;
    /// A seat's cards as a person would hold them, if the view has them.
    fn hand(view: &Self::View, seat: Seat) -> Option<Vec<Card>>;
    /// The seat at turn, and whether the tricks have begun.
    fn turn(view: &Self::View) -> Option<(Seat, bool)>;
    /// The lines beside a seat.
    fn caption(view: &Self::View, seat: Seat) -> Vec<String>;
    /// One line on how the deal stands.
    fn headline(view: &Self::View, name: &dyn Fn(Seat) -> String) -> String;
}

/// How a client chooses an action.
pub(crate) enum Offer {
    Bid(OfferedBid),
    Card(Card),
}

impl Offer {
    pub(crate) fn bid(bid: WireBid, label: impl Into<String>, description: &str) -> Self {
        Self::Bid(OfferedBid { bid, label: label.into(), description: description.to_owned() })
    }
}

/// A bid without a suit.
pub(crate) const fn plain_bid(kind: i8, value: i8) -> WireBid {
    [value, NO_SUIT, kind, 0]
}

/// The item that a byte of a bid names by its place.
pub(crate) fn nth<T: Copy>(list: &[T], place: i8) -> Option<T> {
    list.get(usize::try_from(place).ok()?).copied()
}

/// Whether each option is on.
pub(super) fn switches<G: Carried>(rules: &G::Rules) -> Vec<bool> {
    let rules = to_map::<G>(rules);
    G::OPTIONS.iter().map(|(key, _)| rules.get(*key).is_some_and(|value| value == true)).collect()
}

/// The options as a packet has them.
pub(super) fn option_numbers<G: Carried>(rules: &G::Rules) -> Vec<i32> {
    let switches = switches::<G>(rules);
    let needed = switches.iter().rposition(|&is_on| is_on).map_or(0, |last| last + 1);
    switches.into_iter().take(needed.max(G::REQUIRED_OPTIONS)).map(i32::from).collect()
}

/// `None` unless there is a 0 or 1 for each required option, and for no more than there are.
pub(super) fn switched<G: Carried>(numbers: &[i32]) -> Option<G::Rules> {
    let fits = (G::REQUIRED_OPTIONS..=G::OPTIONS.len()).contains(&numbers.len())
        && numbers.iter().all(|number| matches!(number, 0 | 1));
    let change = |(&(key, _), &number): (&(&str, _), _)| (key.to_owned(), (number == 1).into());
    let changes: RuleMap = G::OPTIONS.iter().zip(numbers).map(change).collect();
    amend::<G>(G::table_rules(), &changes).ok().filter(|_| fits)
}

/// Refuses what the options cannot ask for.
pub(crate) fn check_rules<G: Carried>(rules: &G::Rules) -> Result<(), RuleError> {
    let (asked, fixed) = (to_map::<G>(rules), to_map::<G>(&G::table_rules()));
    let is_option = |key: &str| G::OPTIONS.iter().any(|&(option, _)| option == key);
    match fixed.iter().find(|&(key, value)| !is_option(key) && asked.get(key) != Some(value)) {
        Some((key, value)) => Err(RuleError::new(key, format!("at a GGZ table it is {value}"))),
        None => Ok(()),
    }
}
