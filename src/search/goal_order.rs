//! Goals that are no use until others are met, as a roof is before its walls. The estimate cannot see that.

use fixedbitset::FixedBitSet;

use super::task::Change;
use super::{Meter, Spent, Task};

/// Each goal that has to wait, and all the goals that it waits for.
#[derive(Default)]
pub(super) struct GoalOrder(Vec<(usize, FixedBitSet)>);

impl GoalOrder {
    /// One goal waits for another if every way to bring the other about undoes it, or cannot be taken while it holds.
    pub async fn of(task: &Task, meter: &Meter) -> Result<Self, Spent> {
        if task.goal.len() < 2 {
            return Ok(Self::default());
        }
        let pairs = pairs(task, meter).await?;
        let mut spared = vec![FixedBitSet::with_capacity(task.flags); task.goal.len()];
        let mut after = FixedBitSet::new();
        for change in task.operators.iter().map(|operator| &operator.change) {
            for goal in change.sets.iter().filter_map(|flag| task.goal.binary_search(flag).ok()) {
                if can_follow(change, &pairs, &mut after) {
                    spared[goal].union_with(&after);
                }
            }
        }
        let mut order = Vec::new();
        for &goal in &task.goal {
            let (mut earlier, mut todo) = (FixedBitSet::with_capacity(task.flags), vec![goal as usize]);
            while let Some(later) = todo.pop() {
                let spoilers = task.goal.iter().zip(&spared).filter(|(_, spared)| !spared[later] && !spared.is_clear());
                todo.extend(spoilers.map(|(&flag, _)| flag as usize).filter(|&flag| !earlier.put(flag)));
                meter.spend(task.goal.len() / 128).await?;
            }
            order.extend((!earlier.is_clear()).then_some((goal as usize, earlier)));
        }
        Ok(Self(order))
    }

    /// How many goals hold that will have to be undone.
    pub fn too_early(&self, state: &FixedBitSet) -> usize {
        self.0.iter().filter(|(goal, earlier)| state[*goal] && !earlier.is_subset(state)).count()
    }
}

/// Whether a change's needs could hold together. If so, `after` gets all that could hold once it is made.
fn can_follow(change: &Change, pairs: &[FixedBitSet], after: &mut FixedBitSet) -> bool {
    after.clone_from(&pairs[pairs.len() - 1]);
    change.needs.iter().for_each(|&need| after.intersect_with(&pairs[need as usize]));
    let is_possible = change.needs.iter().all(|&need| after[need as usize]);
    change.clears.iter().for_each(|&flag| after.remove(flag as usize));
    change.sets.iter().for_each(|&flag| after.insert(flag as usize));
    is_possible
}

/// For each flag, those that could hold beside it. The last row has all that could hold at all.
async fn pairs(task: &Task, meter: &Meter) -> Result<Vec<FixedBitSet>, Spent> {
    let (start, mut after, mut news) = (task.first_state(), FixedBitSet::new(), Vec::new());
    let mut pairs = vec![FixedBitSet::with_capacity(task.flags); task.flags + 1];
    start.ones().chain([task.flags]).for_each(|flag| pairs[flag].clone_from(&start));
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for operators in task.operators.chunks(256) {
            for change in operators.iter().map(|operator| &operator.change) {
                if !can_follow(change, &pairs, &mut after) {
                    continue;
                }
                for flag in change.sets.iter().map(|&flag| flag as usize) {
                    if !after.is_subset(&pairs[flag]) {
                        news.extend(after.difference(&pairs[flag]));
                        pairs[flag].union_with(&after);
                        news.drain(..).chain([task.flags]).for_each(|other| pairs[other].insert(flag));
                        has_grown = true;
                    }
                }
            }
            meter.spend(task.pass_work(operators.len())).await?;
        }
    }
    Ok(pairs)
}
