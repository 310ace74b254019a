//! Best-first refinement with backtracking, which both planners share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Meter;

/// Costs are whole hundredths, so that ties break alike on every machine.
pub type Cost = u32;

/// A space of partial plans.
pub trait Refiner {
    type Plan: Clone;
    type Repair: Clone;

    /// The ways to mend the plan's next flaw, or `None` if it has no flaw left.
    fn repairs(&mut self, plan: &mut Self::Plan) -> Option<Vec<(Cost, Self::Repair)>>;
    /// `None` if the repair turns out to contradict the plan.
    fn apply(&mut self, plan: &mut Self::Plan, repair: &Self::Repair) -> Option<()>;
    /// A guess at what the plan's remaining flaws will cost.
    fn estimate(&self, plan: &Self::Plan) -> Cost;
    /// The work that one look at this plan takes.
    fn size(&self, plan: &Self::Plan) -> usize;
    /// Whether a plan with no flaw left is a real answer.
    fn accepts(&mut self, _plan: &Self::Plan) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Solved,
    /// Every branch failed.
    Exhausted,
    OutOfBudget,
}

/// The solution or, failing that, the plan that came nearest.
pub struct Reached<R: Refiner> {
    pub ending: Ending,
    pub plan: R::Plan,
    pub path: Vec<R::Repair>,
    pub cost: Cost,
}

struct Node<R: Refiner> {
    /// The plan that `repair` is to be applied to.
    parent: Option<Arc<R::Plan>>,
    repair: R::Repair,
    earlier: Option<usize>,
    cost: Cost,
}

/// Searches from a plan, never past a total cost of `most`.
pub async fn best_first<R: Refiner>(refiner: &mut R, start: R::Plan, most: Cost, meter: &Meter) -> Reached<R> {
    let mut nodes: Vec<Node<R>> = Vec::new();
    // Among equals, the children of the plan looked at last go first, in the order offered.
    let mut frontier = BinaryHeap::new();
    let mut nearest = ((Cost::MAX, 0), start.clone(), None);
    let mut current = Some((start, None::<usize>));
    let ending = loop {
        if let Some((mut plan, at)) = current.take() {
            let cost = at.map_or(0, |at| nodes[at].cost);
            let Some(repairs) = refiner.repairs(&mut plan) else {
                if refiner.accepts(&plan) {
                    nearest = ((0, cost), plan, at);
                    break Ending::Solved;
                }
                continue;
            };
            let estimate = refiner.estimate(&plan);
            if (estimate, cost) < nearest.0 && (at.is_some() || repairs.is_empty()) {
                nearest = ((estimate, cost), plan.clone(), at);
            }
            let (work, parent, generation) = (refiner.size(&plan) + repairs.len(), Arc::new(plan), nodes.len());
            for (extra, repair) in repairs.into_iter().filter(|(extra, _)| cost + extra <= most) {
                frontier.push((Reverse(cost + extra + estimate), generation, Reverse(nodes.len())));
                nodes.push(Node { parent: Some(parent.clone()), repair, earlier: at, cost: cost + extra });
            }
            if meter.spend(work).await.is_err() {
                break Ending::OutOfBudget;
            }
        }
        let Some((.., Reverse(at))) = frontier.pop() else { break Ending::Exhausted };
        if let Some(mut plan) = nodes[at].parent.take().map(Arc::unwrap_or_clone) {
            current = refiner.apply(&mut plan, &nodes[at].repair).map(|()| (plan, Some(at)));
        }
    };
    let (_, plan, last) = nearest;
    let mut path: Vec<_> =
        std::iter::successors(last, |&at| nodes[at].earlier).map(|at| nodes[at].repair.clone()).collect();
    path.reverse();
    Reached { ending, plan, path, cost: last.map_or(0, |at| nodes[at].cost) }
}
