//! Flags that every route must set at some time. Passing one is progress, even where the estimate shows none.

use fixedbitset::FixedBitSet;

use super::{Cost, Meter, Spent, Task};

/// For each node of a search, the landmarks that its route has yet to pass.
#[derive(Default)]
pub(super) struct Landmarks(Vec<FixedBitSet>);

impl Landmarks {
    pub async fn of(task: &Task, meter: &Meter) -> Result<Self, Spent> {
        Ok(Self(vec![landmarks(task, meter).await?]))
    }

    /// How many are left at a node that has just been reached. The first node is its own parent.
    pub fn ahead(&mut self, node: usize, parent: usize, state: &FixedBitSet) -> Cost {
        let Some(mut ahead) = self.0.get(parent).cloned() else { return 0 };
        ahead.difference_with(state);
        self.0.resize_with(self.0.len().max(node + 1), FixedBitSet::new);
        self.0[node] = ahead;
        self.0[node].count_ones(..) as Cost
    }

    pub fn sets(&self) -> usize {
        self.0.len()
    }
}

/// What must come about before a flag can is what all of its operators have in common, even if nothing is undone.
async fn landmarks(task: &Task, meter: &Meter) -> Result<FixedBitSet, Spent> {
    let (start, mut own) = (task.first_state(), FixedBitSet::with_capacity(task.flags));
    let mut before: Vec<Option<FixedBitSet>> = (0..task.flags).map(|flag| start[flag].then(|| own.clone())).collect();
    let gather = |flags: &[u32], before: &[Option<FixedBitSet>], all: &mut FixedBitSet| {
        all.clear();
        flags.iter().all(|&flag| before[flag as usize].as_ref().map(|earlier| all.union_with(earlier)).is_some())
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for operators in task.operators.chunks(256) {
            for change in operators.iter().map(|operator| &operator.change) {
                if !gather(&change.needs, &before, &mut own) {
                    continue;
                }
                own.extend(change.sets.iter().map(|&flag| flag as usize));
                for &flag in &change.sets {
                    match &mut before[flag as usize] {
                        Some(known) if known.is_subset(&own) => continue,
                        Some(known) => known.intersect_with(&own),
                        unknown => *unknown = Some(own.clone()),
                    }
                    has_changed = true;
                }
            }
            meter.spend(task.pass_work(operators.len())).await?;
        }
    }
    gather(&task.goal, &before, &mut own);
    Ok(own)
}
