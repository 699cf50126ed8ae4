//! How well a deal explains the auction, the declaration and the play.

use foldhash::HashMap;
use ggzbot_ai::determinization::{Locations, Placement, Proposal, unweighted_sample};
use ggzbot_ai::net::{LOGIT, WideNet, logistic};
use ggzbot_ai::{Determinizer, Policy};
use ggzbot_core::cards::{CardSet, EqualCards};
use ggzbot_core::{BotRng, BySeat, Seat, cpu};

use crate::layout::{card_id_of, card_ids, cards_at, lay_out};
use crate::models::{AGENT, BidContext, Holding, PolicyModel, SeenPlay};
use crate::planning::Deal;
use crate::play::{InfoSet, Play, PublicState, player};
use crate::strategies::possible_deals::PossibleDeals;
use crate::{Action, Auction, Contract, SEATS, View};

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
    /// None until the game is declared.
    locations: Option<Locations>,
    /// Late in a game few deals are possible, and each comes up again and again.
    cache: Cache,
}

impl Determinizer for Belief<'_> {
    type Deal = Deal;

    fn draw(&mut self, rng: &mut BotRng) -> Deal {
        self.deals.draw(rng)
    }

    fn reset(&mut self) {
        self.deals.reset();
    }

    fn propose(&mut self, count: usize, rng: &mut BotRng, into: &mut Vec<Proposal<Deal>>) {
        let Some((locations, game)) = self.locations.as_ref().zip(self.game) else {
            return into.extend(
                (0..count).map(|_| Proposal { deal: self.deals.draw(rng), log_odds: 0.0 }),
            );
        };
        let ((declarer, contract), start, hidden) =
            (game, self.deals.draw(rng), self.view.unseen());
        locations.walk(
            &mut placements(game, &start, hidden),
            count,
            rng,
            |placements, log_odds| {
                let mut piles = [0; SEATS + 1];
                placements
                    .iter()
                    .for_each(|&Placement { card, pile }| piles[usize::from(pile)] |= 1 << card);
                let with = |cards: CardSet, pile: usize| {
                    (cards - hidden) | cards_at(contract.kind(), piles[pile])
                };
                let hands = BySeat::from_fn(|seat| with(start.hands[seat], player(declarer, seat)));
                into.push(Proposal {
                    deal: Deal { hands, skat: with(start.skat, SEATS) },
                    log_odds,
                });
            },
        );
    }

    fn likelihood(&mut self, deal: &Deal) -> f64 {
        let Some((declarer, contract)) = self.game else { return self.likelihood_of_calls(deal) };
        if let Some(&likelihood) = self.cache.get(&deal.hands.0) {
            return likelihood;
        }
        let start = Play::new(declarer, contract, self.at_start(deal).hands, deal.skat);
        let likelihood = self.likelihood_of_calls(deal) * self.likelihood_of_play(start, declarer);
        self.cache.insert(deal.hands.0, likelihood);
        likelihood
    }

    fn oversampling(&self) -> usize {
        match self.game {
            Some((declarer, _)) if declarer != self.view.seat() => 6,
            _ if self.calls.iter().all(|(_, calls)| calls.iter().all(Option::is_none))
                && self.game.is_none() =>
            {
                1
            }
            _ => 3,
        }
    }
}

/// Where a deal has the hidden cards, in the terms of [`SeenPlay`].
fn placements(
    (declarer, contract): (Seat, Contract),
    deal: &Deal,
    hidden: CardSet,
) -> Vec<Placement> {
    let piles = (0..SEATS).map(|steps| deal.hands[declarer.after(steps, SEATS)]).chain([deal.skat]);
    let place = |(pile, cards): (u8, CardSet)| {
        card_ids(lay_out(contract.kind(), cards & hidden))
            .map(move |id| Placement { card: id as u8, pile })
    };
    (0..).zip(piles).flat_map(place).collect()
}

impl Belief<'_> {
    /// Of the auction and the declaration.
    fn likelihood_of_calls(&self, deal: &Deal) -> f64 {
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
}

impl<'a> Belief<'a> {
    /// `None` if the view contradicts itself.
    pub(in crate::strategies) fn new(
        view: &'a View,
        policy: &'a PolicyModel,
        locating: &WideNet,
    ) -> Option<Self> {
        let mut deals = PossibleDeals::new(view)?;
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
        let plays: Vec<u32> = view.table().plays().filter_map(id_of).collect();
        let locations = game.map(|(declarer, contract)| {
            let public = PublicState::new(contract, player(declarer, Seat::FIRST));
            let (auction, hidden) =
                (view.table().auction(), lay_out(contract.kind(), view.unseen()));
            let mut seen = SeenPlay { auction, declarer, public, plays: Vec::new(), hidden };
            for &id in &plays {
                seen.plays.push((seen.public, id));
                seen.public.advance(id);
            }
            let any = deals.draw(&mut BotRng::quick(0));
            Locations::new(locating, &seen, &placements((declarer, contract), &any, view.unseen()))
        });
        Some(Self { view, policy, deals, calls, game, plays, locations, cache: Cache::default() })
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

/// Samples the hidden cards for another program's search.
pub(crate) fn sample_deals(
    view: &View,
    count: usize,
    is_informed: bool,
    rng: &mut BotRng,
) -> Option<Vec<Deal>> {
    let agent = AGENT.get().ok()?;
    Some(unweighted_sample(Belief::new(view, &agent.policy, &agent.net)?, count, is_informed, rng))
}
