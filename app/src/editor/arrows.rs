//! Lays branch arrows in the lanes of the margin.

use std::ops::RangeInclusive;

/// From the inside out.
const LANES: [&str; 4] = ["lane0", "lane1", "lane2", "lane3"];

/// The longest arrow, in lines. A branch that goes further gets a stub, so drawing never looks far from the screen.
pub const REACH: usize = 150;

/// For each of `lines`, the classes of the pieces of arrow that cross it, with commas between the pieces. A branch is
/// `(from, to)`, in lines, and the piece at `from` also has the class `start`.
pub fn lay(branches: &[(usize, usize)], lines: RangeInclusive<usize>, current: usize) -> Vec<String> {
    let first = *lines.start();
    let last = *lines.end();
    let mut branches = branches.to_vec();
    // Short arrows take the inner lanes, so nested loops do not cross.
    branches.sort_unstable_by_key(|&(from, to)| (from.abs_diff(to), from));
    let mut pieces = vec![String::new(); last + 1 - first];
    let mut taken = vec![[None; LANES.len()]; last + 1 - first];
    for (from, to) in branches {
        if from.abs_diff(to) > REACH {
            let stub = if to < from { "far up start" } else { "far down start" };
            pieces.get_mut(from.wrapping_sub(first)).into_iter().for_each(|pieces| add(pieces, stub));
            continue;
        }
        let top = from.min(to);
        let bottom = from.max(to);
        if bottom < first || top > last {
            continue;
        }
        let shown = top.max(first) - first..=bottom.min(last) - first;
        // Arrows with the same destination may share a lane.
        let is_free = |&lane: &usize| taken[shown.clone()].iter().all(|row| row[lane].is_none_or(|other| other == to));
        let lane = (0..LANES.len()).find(is_free).unwrap_or(LANES.len() - 1);
        let state = if from == current || to == current { " current" } else { "" };
        let shaft = [LANES[lane], state].concat();
        for index in shown {
            let line = first + index;
            taken[index][lane] = Some(to);
            if line == top || line == bottom {
                let at = |end, class| if line == end { class } else { "" };
                let piece = [&shaft, at(top, " top"), at(bottom, " bottom"), at(from, " start")].concat();
                add(&mut pieces[index], &piece);
            } else {
                add(&mut pieces[index], &shaft);
            }
            if line == to {
                add(&mut pieces[index], &["head", state].concat());
            }
        }
    }
    pieces
}

fn add(pieces: &mut String, piece: &str) {
    if pieces.is_empty() {
        pieces.push_str(piece);
    } else if pieces.split(',').all(|other| other != piece) {
        pieces.extend([",", piece]);
    }
}

#[test]
fn an_inner_loop_takes_the_inner_lane() {
    let pieces = lay(&[(4, 0), (3, 1)], 1..=4, 3);
    assert_eq!(pieces[0], "lane0 current top,head current,lane1");
    assert_eq!(pieces[2], "lane0 current bottom start,lane1");
    assert_eq!(pieces[3], "lane1 bottom start");
}
