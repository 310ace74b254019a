//! Whether the player can get stuck: reach, in free play, a state from which the ending cannot be reached.

use super::free_play::{Game, endings_of};
use crate::search::{Meter, Search, SoftLock};
use crate::world::{Condition, Index, Plot, Step, World, listed};

/// The work that the check may do unless told otherwise, which is some seconds.
pub const STUCK_EFFORT: u64 = 6_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    /// `None` where the search could not tell.
    pub can_get_stuck: Option<bool>,
    pub route: Vec<Step>,
    pub message: String,
}

/// The plot's `initial` must hold all that is true at the start. `effort` is in [`Meter`] units.
pub fn stuck<'a>(world: &'a World, plot: &'a Plot, effort: u64) -> Search<'a, Stuck> {
    Search::new(move |meter| async move {
        let (index, endings) = (Index::new(world), endings_of(world, plot));
        let goals = if endings.len() == 1 && plot.goal.len() > 1 { plot.goal.as_slice() } else { &[] };
        let mut whole = judge(&index, plot, &endings, if goals.is_empty() { effort } else { effort / 2 }, &meter).await;
        if whole.can_get_stuck.is_some() || goals.is_empty() {
            return whole;
        }
        // Far less bears on one goal than on all, so a trap too deep for the whole may show here.
        let (mut safe, rest) = (0, meter.allowing(effort / 2));
        for goal in goals {
            let part = judge(&index, plot, &[vec![goal.clone()]], effort / 8, &rest).await;
            match part.can_get_stuck {
                Some(true) => return part,
                verdict => safe += usize::from(verdict.is_some()),
            }
        }
        whole.message +=
            &format!(" Taken one at a time, {safe} of the ending's {} goals can never be lost.", goals.len());
        whole
    })
}

async fn judge(index: &Index<'_>, plot: &Plot, endings: &[Vec<Condition>], effort: u64, meter: &Meter) -> Stuck {
    let verdict = |can_get_stuck, message| Stuck { can_get_stuck, route: Vec::new(), message };
    let game = match Game::new(index, plot, endings, true, meter).await {
        Ok(game) => game,
        Err(message) => return verdict(None, message),
    };
    match game.play.soft_lock(&meter.allowing(effort)).await {
        SoftLock::Never { states } => verdict(
            Some(false),
            format!("No. The ending can be reached from each of the {states} situations that matter."),
        ),
        SoftLock::NotSoFar { states, depth } => verdict(
            None,
            format!(
                "Not proved either way. {states} situations were searched, every route of up to {depth} steps among them, and none is plainly hopeless."
            ),
        ),
        SoftLock::Found { route, lost } => {
            let (route, lost) =
                (game.steps(&route), listed(lost.iter().take(3).map(|goal| index.clause(&game.condition(goal)))));
            let loss = if lost.is_empty() {
                "the ending can never be reached".to_owned()
            } else {
                format!("it can never be that {lost}")
            };
            let message = match route.last() {
                Some(last) => format!("Yes. After “{}”, {loss}.", index.title(last)),
                None => format!("Yes. From the very start, {loss}."),
            };
            Stuck { can_get_stuck: Some(true), route, message }
        }
    }
}
