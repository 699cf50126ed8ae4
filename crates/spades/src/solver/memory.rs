//! What has been proved, for whole sets of positions (partition search, Ginsberg 1996).
//!
//! A proof rests only on who holds the few best cards of each suit. It holds for every position
//! with the same suit lengths and the same holders of those cards.

use foldhash::HashMap;

use super::Proof;
use super::position::Position;

/// 128 MiB, of which a usual deal touches a fiftieth. When it is full, all is forgotten.
const MOST_FACTS: usize = 1 << 22;
const LONGEST_LIST: u32 = 1 << 12;

#[derive(Clone, Copy, Default)]
struct Fact {
    cards: u64,
    /// The two bits of each of those cards' holder.
    holders: [u64; 2],
    /// The least and the most tricks of the leader's side.
    least: i8,
    most: i8,
    /// The place of the lead that reached `least`, or 0.
    lead: u8,
}

impl Fact {
    #[inline(always)]
    fn fits(&self, holders: [u64; 2]) -> bool {
        ((holders[0] ^ self.holders[0]) | (holders[1] ^ self.holders[1])) & self.cards == 0
    }
}

/// The facts of one shape. They lie side by side, the most useful last.
#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    length: u32,
    room: u32,
}

pub(super) struct Memory {
    lists: HashMap<u64, List>,
    facts: Vec<Fact>,
}

#[inline(always)]
fn key(position: &Position) -> u64 {
    // One length follows from the others, since all hands have as many cards.
    position.shape & !15 | u64::from(position.spades_broken)
}

#[inline(always)]
fn holders(&Position { hands, .. }: &Position) -> [u64; 2] {
    [hands[1] | hands[3], hands[2] | hands[3]]
}

impl Memory {
    pub(super) fn new() -> Self {
        let lists = HashMap::with_capacity_and_hasher(1 << 14, Default::default());
        Self { lists, facts: Vec::with_capacity(MOST_FACTS) }
    }

    pub(super) fn clear(&mut self) {
        self.lists.clear();
        self.facts.clear();
    }

    /// Whether the leader's side can take `need` tricks, or else a lead worth trying, or 0.
    #[inline(always)]
    pub(super) fn recall(&mut self, position: &Position, need: i32) -> Result<Proof, u64> {
        let list = *self.lists.get(&key(position)).ok_or(0u64)?;
        let facts = &mut self.facts[list.start as usize..][..list.length as usize];
        let (holders, mut lead) = (holders(position), 0);
        for place in (0..facts.len()).rev() {
            let fact = facts[place];
            if fact.fits(holders) {
                let holds = i32::from(fact.least) >= need;
                if holds || i32::from(fact.most) < need {
                    facts.swap(place, (place + facts.len()) / 2);
                    return Ok(Proof { holds, cards: fact.cards });
                }
                lead = lead.max(fact.lead);
            }
        }
        Err(1 << lead & !1)
    }

    #[inline(always)]
    pub(super) fn note(&mut self, position: &Position, need: i32, proof: Proof, lead: u64) {
        if self.facts.len() + LONGEST_LIST as usize > MOST_FACTS {
            self.clear();
        }
        let (least, most) = if proof.holds { (need, position.tricks) } else { (0, need - 1) };
        let lead = lead.trailing_zeros() as u8 % 64;
        let mut new = Fact {
            cards: proof.cards,
            holders: holders(position),
            least: least as i8,
            most: most as i8,
            lead,
        };
        let list = self.lists.entry(key(position)).or_default();
        let facts = &mut self.facts[list.start as usize..][..list.length as usize];
        let mut kept = 0;
        for place in 0..facts.len() {
            let old = facts[place];
            if new.cards & !old.cards == 0 && new.fits(old.holders) {
                if old.cards == new.cards {
                    new.lead = if old.least > new.least { old.lead } else { new.lead };
                    (new.least, new.most) = (new.least.max(old.least), new.most.min(old.most));
                }
                if new.least >= old.least && new.most <= old.most {
                    continue;
                }
            }
            facts[kept] = old;
            kept += 1;
        }
        list.length = (kept as u32).min(LONGEST_LIST - 1);
        if list.length == list.room {
            let start = self.facts.len();
            self.facts.extend_from_within(list.start as usize..list.start as usize + kept);
            (list.start, list.room) = (start as u32, (2 * list.room).max(2));
            self.facts.resize(start + list.room as usize, Fact::default());
        }
        self.facts[(list.start + list.length) as usize] = new;
        list.length += 1;
    }
}
