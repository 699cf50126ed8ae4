//! The kernel in AVX2: a vector holds four directions of one board, or one direction of four.
//!
//! SAFETY: every block needs only the instructions that its [`Avx2`] stands for, and transmutes
//! only between arrays of integers and vectors of the same size.
#![allow(unsafe_code, reason = "intrinsics are unsafe in code that is inlined into its caller")]

use std::arch::x86_64::{
    __m256i, _MM_HINT_T0, _mm_cvtsi128_si64, _mm_or_si128, _mm_prefetch, _mm_unpackhi_epi64,
    _mm256_add_epi16, _mm256_add_epi32, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and,
    _mm256_castsi256_si128, _mm256_cmpeq_epi64, _mm256_extracti128_si256, _mm256_madd_epi16,
    _mm256_or_si256 as or, _mm256_set1_epi32, _mm256_set1_epi64x, _mm256_sllv_epi64 as up,
    _mm256_srlv_epi64 as down, _mm256_sub_epi16, _mm256_sub_epi64 as minus,
    _mm256_xor_si256 as xor, _pdep_u64, _pext_u64,
};
use std::mem::transmute;

use ggzbot_core::cpu::Avx2;

use super::indices::{Digits, PatternIndices};
use super::units::{HIDDEN, PairWeights, Row, UNITS};
use super::{Kernel, Lanes};
use crate::board::{BACK_RAYS, INNER_COLUMNS, RAYS};
use crate::{Board, Square};

/// How far the number of a square moves in each direction, in the order of [`RAYS`].
const STEPS: Lanes = [1, 7, 8, 9];
/// The discs that can be flipped in each direction.
const FLIPPABLE: Lanes = [INNER_COLUMNS, INNER_COLUMNS, !0, INNER_COLUMNS];

/// By the place of the empty square in a line and the mover's discs in it: how many flip.
static FLIP_COUNTS: [[u8; 256]; 8] = {
    let (mut flipped, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (place, own) = (index as u32 / 256, index as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let rising = if above == 0 { 0 } else { above.trailing_zeros() };
        let falling = if below == 0 { 0 } else { place - 1 - below.ilog2() };
        flipped[index / 256][index % 256] = (rising + falling) as u8;
        index += 1;
    }
    flipped
};

/// The four lines through each square, and its place in each.
static LINES: [(Lanes, [u8; 4]); 64] = {
    let (mut lines, mut index) = ([([0; 4], [0; 4]); 64], 0);
    while index < 64 * 4 {
        let (square, way) = (index / 4, index % 4);
        lines[square].0[way] = RAYS[square][way] | 1 << square | BACK_RAYS[square][way];
        lines[square].1[way] = BACK_RAYS[square][way].count_ones() as u8;
        index += 1;
    }
    lines
};

impl Vectors for Avx2 {}

/// Only [`Avx2`] may implement it.
trait Vectors: Copy {
    #[inline(always)]
    fn pack(self, lanes: Lanes) -> __m256i {
        unsafe { transmute(lanes) }
    }

    #[inline(always)]
    fn unpack(self, vector: __m256i) -> Lanes {
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn repeat(self, bits: u64) -> __m256i {
        unsafe { _mm256_set1_epi64x(bits as i64) }
    }

    /// All ones in the lanes that are zero.
    #[inline(always)]
    fn is_zero(self, vector: __m256i) -> __m256i {
        unsafe { _mm256_cmpeq_epi64(vector, self.repeat(0)) }
    }

    #[inline(always)]
    fn union(self, vector: __m256i) -> u64 {
        unsafe {
            let upper = _mm256_extracti128_si256::<1>(vector);
            let half = _mm_or_si128(_mm256_castsi256_si128(vector), upper);
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }

    /// The unbroken runs of `discs` that start next to `from`, upward and downward.
    #[inline(always)]
    fn runs(self, from: __m256i, discs: __m256i, steps: Lanes) -> (__m256i, __m256i) {
        let [a, b, c, d] = steps;
        let (step, stride) = (self.pack(steps), self.pack([2 * a, 2 * b, 2 * c, 2 * d]));
        unsafe {
            let mut rising = and(discs, up(from, step));
            let mut falling = and(discs, down(from, step));
            rising = or(rising, and(discs, up(rising, step)));
            falling = or(falling, and(discs, down(falling, step)));
            let pairs = and(discs, up(discs, step));
            for _ in 0..2 {
                rising = or(rising, and(pairs, up(rising, stride)));
                falling = or(falling, and(down(pairs, step), down(falling, stride)));
            }
            (rising, falling)
        }
    }

    /// The squares just past those runs.
    #[inline(always)]
    fn ends(self, from: __m256i, discs: __m256i, steps: Lanes) -> __m256i {
        let (rising, falling) = self.runs(from, discs, steps);
        unsafe { or(up(rising, self.pack(steps)), down(falling, self.pack(steps))) }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        Avx2::run(self, work)
    }

    #[inline(always)]
    fn moves(self, board: Board) -> u64 {
        let discs = unsafe { and(self.repeat(board.other), self.pack(FLIPPABLE)) };
        self.union(self.ends(self.repeat(board.own), discs, STEPS)) & board.empties()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        let (own, other) = (self.repeat(board.own), self.repeat(board.other));
        let (ray, back) = (self.pack(RAYS[square.index()]), self.pack(BACK_RAYS[square.index()]));
        unsafe {
            let stops = not_and(other, ray);
            let anchor = and(and(stops, own), minus(self.repeat(0), stops));
            let rising = and(ray, minus(minus(anchor, self.repeat(1)), self.is_zero(anchor)));
            // AVX2 cannot find a highest bit, so the first stop is smeared down the ray.
            let mut past = not_and(other, back);
            for strides in [STEPS, [2, 14, 16, 18], [4, 28, 32, 36]] {
                past = or(past, down(past, self.pack(strides)));
            }
            let run = not_and(past, back);
            let anchor = and(down(run, self.pack(STEPS)), and(own, back));
            self.union(or(rising, not_and(self.is_zero(anchor), run)))
        }
    }

    #[inline(always)]
    fn last_flips(self, own: u64, square: Square) -> i32 {
        let ((lines, places), mut flipped) = (&LINES[square.index()], 0);
        for way in 0..4 {
            let line = unsafe { _pext_u64(own, lines[way]) };
            flipped +=
                i32::from(FLIP_COUNTS[usize::from(places[way] % 8)][usize::from(line as u8)]);
        }
        flipped
    }

    #[inline(always)]
    fn nth(self, bits: u64, skipped: u32) -> u64 {
        unsafe { _pdep_u64(1 << (skipped % 64), bits) }
    }

    #[inline(always)]
    fn lane_moves(self, own: Lanes, other: Lanes) -> Lanes {
        let (own, other, mut ends) = (self.pack(own), self.pack(other), self.repeat(0));
        unsafe {
            for way in 0..4 {
                let discs = and(other, self.repeat(FLIPPABLE[way]));
                ends = or(ends, self.ends(own, discs, [STEPS[way]; 4]));
            }
            self.unpack(not_and(or(own, other), ends))
        }
    }

    #[inline(always)]
    fn lane_play(self, own: Lanes, other: Lanes, placed: Lanes) -> (Lanes, Lanes) {
        let (own, other, placed) = (self.pack(own), self.pack(other), self.pack(placed));
        let mut flips = self.repeat(0);
        unsafe {
            for way in 0..4 {
                let (discs, step) = (and(other, self.repeat(FLIPPABLE[way])), [STEPS[way]; 4]);
                let (rising, falling) = self.runs(placed, discs, step);
                let anchors = (up(rising, self.pack(step)), down(falling, self.pack(step)));
                flips = or(flips, not_and(self.is_zero(and(anchors.0, own)), rising));
                flips = or(flips, not_and(self.is_zero(and(anchors.1, own)), falling));
            }
            (self.unpack(xor(other, flips)), self.unpack(or(or(own, placed), flips)))
        }
    }

    #[inline(always)]
    fn indices_after(
        self,
        indices: &PatternIndices,
        square: Square,
        mut flips: u64,
        digits: &Digits,
    ) -> PatternIndices {
        let mut sums = [self.repeat(0); 3];
        unsafe {
            // Few moves flip more than four discs, so the end of this loop is seldom mispredicted.
            while flips != 0 {
                for _ in 0..4 {
                    let flipped: [__m256i; 3] = transmute(*digits.take_first(&mut flips));
                    for part in 0..3 {
                        sums[part] = _mm256_sub_epi16(sums[part], flipped[part]);
                    }
                }
            }
            let placed: [__m256i; 3] = transmute(*digits.take_first(&mut square.bit()));
            let before: [__m256i; 3] = transmute(*indices);
            for part in 0..3 {
                let unflipped = _mm256_add_epi16(before[part], placed[part]);
                sums[part] = _mm256_sub_epi16(_mm256_add_epi16(sums[part], sums[part]), unflipped);
            }
            transmute(sums)
        }
    }

    #[inline(always)]
    fn weigh(self, inputs: &Row, weights: &PairWeights) -> [i32; HIDDEN] {
        let mut sums = [self.repeat(0); 2];
        unsafe {
            let pairs: [i32; UNITS / 2] = transmute(inputs.0);
            for (pair, weights) in pairs.into_iter().zip(&weights.0) {
                let halves: [__m256i; 2] = transmute(*weights);
                for (sum, half) in sums.iter_mut().zip(halves) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), half));
                }
            }
            transmute(sums)
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast()) }
    }
}
