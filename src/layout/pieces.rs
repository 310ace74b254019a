//! In a long story quests interleave, so a box is cut into pieces wherever its steps lie far apart or a row ends.

use super::{Card, CardKind, Scene};

/// A box reaches across at most this many columns that hold none of its steps.
const WIDEST_GAP: usize = 1;

impl Scene {
    /// Rows hold `across` columns. Returns the column of each card, in their new order.
    pub(super) fn cut_boxes(&mut self, columns: &[usize], across: usize) -> Vec<usize> {
        let whole = std::mem::take(&mut self.cards);
        let mut is_leaf = vec![true; whole.len()];
        whole.iter().filter_map(|card| card.parent).for_each(|parent| is_leaf[parent] = false);
        let mut leaves: Vec<usize> = (0..whole.len()).filter(|&at| is_leaf[at]).collect();
        leaves.sort_by_key(|&at| columns[at]);
        // For each card: its first piece, its latest piece, and the last column in that.
        let mut pieces: Vec<Option<(usize, usize, usize)>> = vec![None; whole.len()];
        let mut new_columns = Vec::new();
        for leaf in leaves {
            let (column, mut parent) = (columns[leaf], None);
            let lineage: Vec<usize> = std::iter::successors(Some(leaf), |&at| whole[at].parent).collect();
            for at in lineage.into_iter().rev() {
                let goes_on = |&(_, piece, last): &(usize, usize, usize)| {
                    self.cards[piece].parent == parent
                        && last / across == column / across
                        && column - last <= WIDEST_GAP + 1
                };
                let piece = pieces[at].filter(goes_on).map(|(_, piece, _)| piece).unwrap_or_else(|| {
                    self.cards.push(Card {
                        parent,
                        ..if pieces[at].is_some() { continued(&whole[at]) } else { whole[at].clone() }
                    });
                    new_columns.push(column);
                    self.cards.len() - 1
                });
                pieces[at] = Some((pieces[at].map_or(piece, |(first, ..)| first), piece, column));
                parent = Some(piece);
            }
        }
        self.shown_by.values_mut().for_each(|at| *at = pieces[*at].map_or(0, |(first, ..)| first));
        new_columns
    }
}

fn continued(card: &Card) -> Card {
    Card {
        kind: CardKind::Box,
        caption: "continued".to_owned(),
        badge: None,
        needs: Vec::new(),
        gives: Vec::new(),
        ..card.clone()
    }
}
