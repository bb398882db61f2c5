//! Builds the integer linear program for the remaining clues, and maps its solution back to cells.
//!
//! Cells that belong to the same clues are interchangeable, so they become one variable: the number
//! of treasures among them. Each clue is then an equation on the sum of its variables.

use crate::propagation::{self, Propagator, Window};
use exact_ilp::Problem;

#[derive(Default)]
pub struct ModelBuilder {
    problem: Problem,
    /// For each variable, a clue that contains its cells, and those cells in that clue's window.
    groups: Vec<(usize, Window)>,
    /// For each clue, its variables so far.
    clue_variables: Vec<VariableList>,
    /// The current clue and its later neighbours, each with its cells in the current clue's window.
    overlaps: Vec<(usize, Window)>,
}

/// A clue has at most nine variables. One extra element lets `add_variables` write unconditionally,
/// without a branch.
#[derive(Clone, Default)]
struct VariableList {
    list: [u32; 10],
    count: usize,
}

impl ModelBuilder {
    /// Returns the problem that remains after `propagator` has reached its fixpoint.
    pub fn build_problem(&mut self, propagator: &Propagator) -> &Problem {
        self.problem.clear();
        self.groups.clear();
        self.clue_variables.clear();
        self.clue_variables.resize(propagator.clues.len(), VariableList::default());
        for (index, clue) in
            propagator.clues.iter().enumerate().filter(|(_, clue)| clue.undecided != 0)
        {
            self.add_variables(index, propagator);
            let VariableList { list, count } = &self.clue_variables[index];
            self.problem.add_equation(
                list[..*count].iter().map(|&variable| (variable as usize, 1)),
                clue.remaining_count,
            );
        }
        &self.problem
    }

    /// Places each variable's treasures on its first cells.
    pub fn place_treasures(&self, solution: &[i32], propagator: &mut Propagator) {
        for (&(clue, cells), &treasure_count) in self.groups.iter().zip(solution) {
            for position in propagation::iter_positions(cells).take(treasure_count as usize) {
                propagator.place_treasure(clue, position);
            }
        }
    }

    /// Adds a variable for each group of cells of `clue` that no earlier clue contains.
    fn add_variables(&mut self, clue: usize, propagator: &Propagator) {
        let mut ungrouped = propagator.clues[clue].undecided;
        self.overlaps.clear();
        self.overlaps.push((clue, ungrouped));
        for (other, cells) in propagator.iter_neighbours(clue) {
            if other < clue {
                ungrouped &= !cells;
            } else {
                self.overlaps.push((other, cells));
            }
        }
        while ungrouped != 0 {
            let first_cell = ungrouped & ungrouped.wrapping_neg();
            let intersect = |group, &(_, cells): &(usize, Window)| {
                group & if cells & first_cell != 0 { cells } else { !cells }
            };
            let group = self.overlaps.iter().fold(ungrouped, intersect);
            let variable = self.problem.add_variable(propagation::count_cells(group) as u8);
            for &(other, cells) in &self.overlaps {
                let VariableList { list, count } = &mut self.clue_variables[other];
                list[*count] = variable as u32;
                *count += usize::from(cells & first_cell != 0);
            }
            self.groups.push((clue, group));
            ungrouped &= !group;
        }
    }
}
