//! The forward scout, which walks the old story and inserts steps into it: first any route, then cheaper ones.

use super::goal_order::GoalOrder;
use super::landmarks::Landmarks;
use super::round::{Ended, Round, Scout};
use super::{Agenda, Meter, STEP, Stop, Task};

/// The tables behind landmarks and the goals' order grow with the square of the flags.
const MOST_STUDIED: usize = 8_192;
/// A search that ends within this much work has not wandered enough for landmarks or shortcuts to pay.
const SHORT: u64 = 2_000;
/// After a first route is found, this much work may go into finding a nearer one.
const IMPROVEMENT: u64 = 60_000;

pub enum Scouted {
    Route(Vec<Stop>),
    /// Every state was looked at.
    Exhausted,
    OutOfBudget,
}

/// `cares_for_cost` asks for a route near the old story, and not only for a route.
pub async fn scout(task: &Task, agenda: &Agenda, cares_for_cost: bool, meter: &Meter) -> Scouted {
    let mut scout = Scout::new(task);
    let before = meter.used();
    let (mut moves, mut cost) = match first_route(&mut scout, meter).await {
        Ended::Found(moves, cost) => (moves, cost),
        Ended::Exhausted => return Scouted::Exhausted,
        Ended::OutOfBudget | Ended::Stalled => return Scouted::OutOfBudget,
    };
    let first = meter.used() - before;
    let mut improve = async |round: Round, budget: Meter| {
        if let Ended::Found(better, less) = scout.search(Round { bound: cost, ..round }, &budget).await {
            (moves, cost) = (better, less);
        }
    };
    let weighted = |weight| Round { weight: Some(weight), ..Round::GREEDY };
    if task.beats.is_empty() && first > SHORT {
        improve(Round { is_confined: true, ..weighted(0) }, meter.allowing(first / 2)).await;
    }
    if cares_for_cost || task.beats.is_empty() {
        let work = if cares_for_cost { IMPROVEMENT } else { (first * 3 / 5).min(IMPROVEMENT / 3) + 200 };
        let improvement = meter.allowing(work);
        for weight in [20, 14, 10] {
            improve(Round { is_narrow: true, ..weighted(weight) }, improvement.clone()).await;
        }
        improve(weighted(10), improvement.allowing(IMPROVEMENT / 20)).await;
    }
    Scouted::Route(task.route(agenda, &moves))
}

async fn first_route(scout: &mut Scout<'_>, meter: &Meter) -> Ended {
    let task = scout.task;
    if !task.beats.is_empty() || task.flags > MOST_STUDIED {
        let weight = task.beats.iter().any(|beat| beat.deed.is_some()).then_some(40);
        return scout.search(Round { weight, ..Round::GREEDY }, meter).await;
    }
    // Landmarks and the goals' order are only worked out once the search has taken about as long as they will.
    let quick = meter.allowing(SHORT + 25 * task.pass_work(task.operators.len()) as u64);
    if let ended @ (Ended::Found(..) | Ended::Exhausted) = scout.search(Round::GREEDY, &quick).await {
        return ended;
    }
    scout.order = GoalOrder::of(task, meter).await.unwrap_or_default();
    scout.landmarks = Landmarks::of(task, meter).await.unwrap_or_default();
    // One bad early choice can cost more than starting again with ties broken otherwise.
    let mut round = Round { stamina: 20_000 + 100 * task.pass_work(task.operators.len()) as u64, ..Round::GREEDY };
    loop {
        match scout.search(round, meter).await {
            Ended::Stalled => round = Round { stamina: round.stamina * 3 / 2, jitter: STEP, ..round },
            ended => return ended,
        }
    }
}
