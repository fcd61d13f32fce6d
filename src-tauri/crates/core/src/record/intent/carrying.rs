//! Moves a task to another peer. No text is copied: the new peer may read what the event cites.

use super::events::TaskCarried;
use super::stopping::standing;
use super::view::Scope;
use crate::kernel::prelude::*;
use crate::team::peers;

/// Returns the event, or `None` if `from` has no task. Only the operator may do this.
pub fn carry(writer: &Writer, from: &PeerId, to: &PeerId) -> Result<Option<Seq>> {
    if OperatorId::from_id(&writer.actor()?).is_none() {
        return Err(Code::Denied.because("only the operator can move a task to another peer"));
    }
    let scope = Scope::Card(peers::group(writer, from)?);
    let Some(standing) = standing(writer, &scope)? else { return Ok(None) };
    let carried = TaskCarried { from: from.clone(), lends: standing.events(writer)? };
    Ok(Some(writer.append(Draft::new(to, carried, Empty {}).tier(Tier::Operator))?))
}
