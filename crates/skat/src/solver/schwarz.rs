//! Whether a declarer can take every remaining trick, which the points alone do not tell.

use foldhash::HashMap;

use super::sure_points::cash;
use crate::layout::card_ids;
use crate::play::{DECLARER, Play};

pub(super) fn takes_all(play: &Play) -> bool {
    takes_rest(play, play.public.tricks[1], &mut HashMap::default())
}

/// `lost` is the number of tricks that the defenders had before.
fn takes_rest(play: &Play, lost: u8, table: &mut HashMap<[u32; 3], bool>) -> bool {
    let Play { public, hands, .. } = play;
    if public.tricks[1] > lost || hands == &[0; 3] {
        return public.tricks[1] == lost;
    }
    let leads = public.trick == 0 && public.turn == DECLARER;
    if leads && cash(public.family, *hands).0 == hands[DECLARER] {
        return true;
    }
    if let Some(&answer) = leads.then(|| table.get(hands)).flatten() {
        return answer;
    }
    let aim = public.turn == DECLARER;
    let answer =
        card_ids(play.choices()).any(|id| takes_rest(&play.after(id), lost, table) == aim) == aim;
    if leads {
        table.insert(*hands, answer);
    }
    answer
}
