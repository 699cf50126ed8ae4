//! How well a deal explains the auction, the declaration and the play.

use foldhash::HashMap;
use ggzbot_ai::net::{LOGIT, logistic};
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::{CardSet, EqualCards};
use ggzbot_core::{BotRng, Seat, cpu};

use crate::layout::{card_id_of, lay_out};
use crate::models::{BidContext, Holding, PolicyModel};
use crate::planning::Deal;
use crate::play::{InfoSet, Play, player};
use crate::strategies::possible_deals::PossibleDeals;
use crate::{Action, Auction, Contract, SEATS, View};

/// One step in so many goes to any deal at all, since voids can keep swaps from reaching it.
const FRESH_DRAWS: usize = 16;

/// The gain from staying in the auction that makes it e times as likely. With this and the next
/// two, players of another style mislead the search only a little.
const CALL_SCALE: f32 = 10.0;
/// The likelihood of a call that makes no sense to us.
const LEAST_CALL_LIKELIHOOD: f32 = 0.03;
/// How far the policy's idea of a declarer's cards is trusted.
const LIKELIHOOD_WEIGHT: f32 = 0.85;

/// A moment of the auction, and whether the speaker stayed.
#[derive(Clone, Copy)]
struct Call {
    auction: Auction,
    stays: bool,
}

type Cache = HashMap<[CardSet; SEATS], f64>;

/// Its deals have the cards as they lie now.
pub(in crate::strategies) struct Belief<'a> {
    view: &'a View,
    policy: &'a PolicyModel,
    deals: PossibleDeals<'a>,
    /// For each seat with hidden cards, the last time that it stayed, and its pass.
    calls: Vec<(Seat, [Option<Call>; 2])>,
    game: Option<(Seat, Contract)>,
    plays: Vec<u32>,
    /// Late in a game few deals are possible, and each comes up again and again.
    cache: Cache,
}

impl Determinizer for Belief<'_> {
    type Deal = Deal;

    fn draw(&mut self, rng: &mut BotRng) -> Deal {
        self.deals.draw(rng)
    }

    fn propose(&mut self, deal: &Deal, rng: &mut BotRng) -> Deal {
        let is_fresh = rng.below(FRESH_DRAWS) == 0;
        if is_fresh { self.draw(rng) } else { self.deals.swap(deal, rng).unwrap_or(*deal) }
    }

    fn cheap_likelihood(&mut self, deal: &Deal) -> f64 {
        let (table, Deal { hands, skat }) = (self.view.table(), self.at_start(deal));
        let (game, own, mut likelihood) = (self.game, self.view.seat(), 1.0);
        if let Some((declarer, contract)) = game.filter(|&(declarer, _)| declarer != own) {
            let [hand, skat] = [hands[declarer], skat].map(|cards| lay_out(contract.kind(), cards));
            let discards = if contract.is_hand() { 0 } else { skat };
            let holding = Holding { contract, hand, discards };
            let context = BidContext::new(table.auction(), declarer);
            let rating = cpu::tuned(
                #[inline(always)]
                || self.policy.log_likelihood(&holding, &context),
            );
            let logit = f64::from(rating as f32 * LIKELIHOOD_WEIGHT / LOGIT);
            likelihood = libm::exp(logit.clamp(-200.0, 200.0));
        }
        let is_declarer = |seat| game.is_some_and(|(declarer, _)| declarer == seat);
        for (seat, calls) in self.calls.iter().filter(|(seat, _)| !is_declarer(*seat)) {
            for Call { auction, stays } in calls.iter().flatten() {
                let gain = self.policy.gain_of_staying(hands[*seat], auction) / CALL_SCALE;
                let chance = logistic(if *stays { gain } else { -gain });
                likelihood *= f64::from(chance + LEAST_CALL_LIKELIHOOD);
            }
        }
        likelihood
    }

    fn likelihood(&mut self, deal: &Deal) -> f64 {
        let Some((declarer, contract)) = self.game else { return 1.0 };
        if let Some(&likelihood) = self.cache.get(&deal.hands.0) {
            return likelihood;
        }
        let start = Play::new(declarer, contract, self.at_start(deal).hands, deal.skat);
        let likelihood = self.likelihood_of_play(start, declarer);
        self.cache.insert(deal.hands.0, likelihood);
        likelihood
    }
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(in crate::strategies) fn new(view: &'a View, policy: &'a PolicyModel) -> Option<Self> {
        let deals = PossibleDeals::new(view)?;
        let hidden = Seat::all(SEATS).filter(|&seat| view.hand_of(seat).is_none());
        let mut calls: Vec<_> = hidden.map(|seat| (seat, [None; 2])).collect();
        let mut auction = Auction::default();
        for &(speaker, action) in view.table().actions() {
            let (stays, is_running) = (action != Action::Pass, auction.turn().is_some());
            for (_, calls) in calls.iter_mut().filter(|(seat, _)| is_running && *seat == speaker) {
                calls[usize::from(stays)] = Some(Call { auction, stays });
            }
            auction.advance(action);
        }
        let game = view.table().game();
        let id_of = |card| game.map(|(_, contract)| card_id_of(contract.kind(), card));
        let plays = view.table().plays().filter_map(id_of).collect();
        Some(Self { view, policy, deals, calls, game, plays, cache: Cache::default() })
    }

    fn at_start(&self, deal: &Deal) -> Deal {
        let mut start = *deal;
        Seat::all(SEATS).for_each(|seat| start.hands[seat] |= self.view.table().played_by(seat));
        start
    }

    fn likelihood_of_play(&self, mut play: Play, declarer: Seat) -> f64 {
        let (own, mut likelihood) = (player(declarer, self.view.seat()), 1.0);
        cpu::tuned(
            #[inline(always)]
            || {
                for &id in &self.plays {
                    if play.public.turn != own {
                        likelihood *= f64::from(self.chance_of(id, &play.info()));
                    }
                    play.advance(id);
                }
            },
        );
        likelihood
    }

    #[inline(always)]
    fn chance_of(&self, id: u32, info: &InfoSet<'_>) -> f32 {
        let equal = EqualCards::of(id, info.choices(), info.legal());
        let legal = Some(info.legal().count_ones());
        self.policy.likelihood(info, |rated| rated == equal.lowest, equal.count, legal)
    }
}
