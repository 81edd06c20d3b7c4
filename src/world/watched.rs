//! What a debugger can show, change and ask the history of.

use super::{Variable, World};
use crate::base::{ColumnId, Id, Outcome, TableId, Type, Value, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watched {
    Variable(Variable),
    TableCell(TableId, usize, ColumnId),
    /// The game's state.
    State,
}

impl Watched {
    /// `None` if there is no such object or row now.
    pub fn read(self, world: &World) -> Option<Value> {
        match self {
            Watched::Variable(variable) => world.read(variable).ok(),
            Watched::TableCell(table, row, column) => {
                (row < world.tables[table.index()].rows()).then(|| world.cell(table, row, column))
            }
            Watched::State => {
                world.catalog.states.names().nth(world.state.index()).map(Value::text)
            }
        }
    }

    /// `None` if it cannot be set.
    pub fn ty(self, world: &World) -> Option<Type> {
        let catalog = &world.catalog;
        match self {
            Watched::Variable(Variable::Global(id)) => Some(catalog.globals[id].ty.clone()),
            Watched::Variable(Variable::Transform(_, property)) => Some(property.ty()),
            Watched::Variable(Variable::Field(owner, field)) if !catalog.is_mode(field) => {
                Some(catalog.kinds[world.objects.get(owner)?.kind].slot(field)?.ty.clone())
            }
            Watched::TableCell(table, _, column) => {
                Some(catalog.tables[table].columns[column].clone())
            }
            Watched::Variable(_) | Watched::State => None,
        }
    }

    pub fn write(self, world: &mut World, value: Value) -> Outcome {
        let ty = self.read(world).and_then(|_| self.ty(world));
        match (self, ty.filter(|ty| ty.holds(&value))) {
            (Watched::Variable(variable), Some(_)) => world.write(variable, value),
            (Watched::TableCell(table, row, column), Some(ty)) => {
                world.tables[table.index()].set(column, &ty, row, value);
                Ok(())
            }
            _ => fail!("{} cannot be set to that", self.name(world)),
        }
    }

    pub fn name(self, world: &World) -> String {
        match self {
            Watched::Variable(variable) => world.printer().variable_name(variable, None),
            Watched::TableCell(table, row, column) => {
                let named = world.tables[table.index()].row_names.get(row).cloned().flatten();
                let row = named.map_or(row.to_string(), |name| world.show(&Value::Text(name)));
                let tables = &world.catalog.tables;
                format!("{}[{row}].{}", tables.name(table), tables[table].columns.name(column))
            }
            Watched::State => "the state".into(),
        }
    }

    /// What has the same name in `world` as this has in `other`, a play of another version of the game.
    pub fn carried(self, world: &World, other: &World) -> Option<Watched> {
        let (ours, theirs) = (&world.catalog, &other.catalog);
        let object = |id| world.printer().object_named(&other.printer().object_name(id));
        Some(match self {
            Watched::Variable(variable) => {
                Watched::Variable(variable.carried(theirs, ours, object)?)
            }
            Watched::TableCell(table, row, column) => {
                let own = ours.tables.find(theirs.tables.name(table))?;
                let name = theirs.tables[table].columns.name(column);
                Watched::TableCell(own, row, ours.tables[own].columns.find(name)?)
            }
            Watched::State => Watched::State,
        })
    }
}
