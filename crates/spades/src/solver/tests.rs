use foldhash::HashMap;
use ggzbot_core::BotRng;
use ggzbot_core::cards::Suit;

use super::*;

/// Minimax over every legal card, with no shortcut but remembering whole positions.
#[derive(Default)]
struct Plain(HashMap<([CardSet; 4], Seat, bool), u8>);

impl Plain {
    fn value(&mut self, deal: OpenDeal) -> u8 {
        let key = (deal.hands.0, deal.leader, deal.spades_broken);
        if deal.hands.0[0].is_empty() || self.0.contains_key(&key) {
            return self.0.get(&key).copied().unwrap_or(0);
        }
        let value = self.after(deal, &[]);
        self.0.insert(key, value);
        value
    }

    fn legal(deal: &OpenDeal, trick: &[Card]) -> CardSet {
        let hand = deal.hands[deal.leader.after(trick.len(), 4)];
        let preferred = match trick.first() {
            Some(led) => hand.of(led.suit()),
            None if deal.spades_broken => hand,
            None => hand - TRUMPS,
        };
        if preferred.is_empty() { hand } else { preferred }
    }

    fn after(&mut self, mut deal: OpenDeal, trick: &[Card]) -> u8 {
        if trick.len() < 4 {
            let cards = Self::legal(&deal, trick).iter();
            let values = cards.map(|card| self.after(deal, &[trick, &[card]].concat()));
            let is_ours = team(deal.leader.after(trick.len(), 4)) == 0;
            return if is_ours { values.max() } else { values.min() }.unwrap();
        }
        let power = |card: Card| {
            (deal.has_trumps && card.suit() == Suit::Spades, card.suit() == trick[0].suit(), card)
        };
        let played: CardSet = trick.iter().copied().collect();
        let winner = (0..4).max_by_key(|&place| power(trick[place])).unwrap();
        deal.leader = deal.leader.after(winner, 4);
        deal.hands.0 = deal.hands.0.map(|hand| hand - played);
        deal.spades_broken |= !(played & TRUMPS).is_empty();
        u8::from(team(deal.leader) == 0) + self.value(deal)
    }
}

/// Suits are left out at random, so that voids and long suits are common.
fn ending(tricks: usize, rng: &mut BotRng) -> OpenDeal {
    let weights = [(); 4].map(|()| 1 + rng.below(4));
    let mut deck: Vec<Card> = CardSet::DECK.iter().collect();
    deck.sort_by_cached_key(|card| rng.below(1000) * weights[card.suit() as usize]);
    rng.shuffle(&mut deck[..4 * tricks]);
    let hand = |seat: Seat| deck[seat.index() * tricks..][..tricks].iter().copied().collect();
    let leader = Seat::FIRST.after(rng.below(4), 4);
    let spades_broken = rng.below(2) == 0;
    OpenDeal { hands: BySeat::from_fn(hand), leader, spades_broken, has_trumps: true }
}

#[test]
fn values_and_leads_agree_with_plain_minimax() {
    for (tricks, count) in [(1, 100), (2, 1000), (3, 2000), (4, 1000), (5, 100), (6, 5)] {
        let mut rng = BotRng::seeded(tricks as u64);
        let deals = (0..count).map(|_| ending(tricks, &mut rng));
        for deal in deals.flat_map(|deal| [deal, deal.without_trumps()]) {
            let (solution, mut plain) = (deal.solve(), Plain::default());
            let lead = solution.lead.unwrap();
            assert_eq!(solution.tricks, plain.value(deal), "{deal:?}");
            assert!(Plain::legal(&deal, &[]).contains(lead), "{deal:?}");
            assert_eq!(solution.tricks, plain.after(deal, &[lead]), "{deal:?} after {lead}");
        }
    }
}

#[test]
fn the_portable_path_searches_like_the_tuned_one_whatever_came_before() {
    let mut rng = BotRng::seeded(1);
    for deal in (0..20).map(|_| ending(9, &mut rng)) {
        assert_eq!(deal.solve_by::<false, true>(), deal.solve_by::<true, true>());
    }
}
