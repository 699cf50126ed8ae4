//! Whether a declarer can take every remaining trick, which the points alone do not tell.

use foldhash::HashMap;

use super::sure_points::cash;
use crate::layout::spots;
use crate::play::{DECLARER, Play};

pub(super) fn takes_all(play: &Play) -> bool {
    sweeps(play, play.trail.tricks[1], &mut HashMap::default())
}

/// `lost` is the number of tricks that the defenders had before.
fn sweeps(play: &Play, lost: u8, known: &mut HashMap<[u32; 3], bool>) -> bool {
    let Play { trail, hands, .. } = play;
    if trail.tricks[1] > lost || hands == &[0; 3] {
        return trail.tricks[1] == lost;
    }
    let leads = trail.trick == 0 && trail.turn == DECLARER;
    if leads && cash(trail.family, *hands).0 == hands[DECLARER] {
        return true;
    }
    if let Some(&answer) = leads.then(|| known.get(hands)).flatten() {
        return answer;
    }
    let aim = trail.turn == DECLARER;
    let answer = spots(play.choices()).any(|it| sweeps(&play.after(it), lost, known) == aim) == aim;
    if leads {
        known.insert(*hands, answer);
    }
    answer
}
