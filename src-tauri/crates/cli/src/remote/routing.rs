//! Which server a command is for, if any. Each harness has its own connection, so the agents of one
//! folder may report to different places.

use std::path::Path;

use wakeline_core::Result;
use wakeline_core::runs::agents::Claimant;
use wakeline_core::runs::connections::{find_entrance, listed_homes};
use wakeline_harness::Harness;
use wakeline_host::System;

use super::records::runs_around;
use super::station::Station;
use crate::context::Context;

/// For `connect`: the server that is named, or else the one that this harness reports to in `dir`.
pub fn of_connect(context: &Context, harness: Harness, dir: &Path) -> Result<Option<Station>> {
    if let Some(server) = &context.server {
        return Station::named(context, server, false).map(Some);
    }
    if context.is_home_typed {
        return Ok(None);
    }
    match find_entrance(&Station::folders(), &[harness], dir) {
        Some(entrance) => Station::read(&entrance.home),
        None => Ok(None),
    }
}

/// For any other command. An agent's uses the machine's key, whichever one its shell inherited.
pub fn of_command(context: &Context, is_agents: bool) -> Result<Option<Station>> {
    if let Some(server) = &context.server {
        return Station::named(context, server, is_agents).map(Some);
    }
    if context.is_home_typed {
        return Ok(None);
    }
    let here = Path::new(".");
    let folders = Station::folders();
    let mut connected = Vec::new();
    for harness in Harness::ALL {
        if let Some(entrance) = find_entrance(&folders, &[harness], here) {
            connected.extend(Station::read(&entrance.home)?.map(|station| (harness, station)));
        }
    }
    if connected.is_empty() {
        return Ok(None);
    }

    // A command goes where its run reports, or else where its harness does.
    let command = Claimant::of_command(&System);
    for (_, station) in &connected {
        if !runs_around(station, &command).is_empty() {
            return Ok(Some(station.clone()));
        }
    }
    if let Claimant::Command { conversations, .. } = &command
        && !conversations.is_empty()
    {
        connected.retain(|(harness, _)| conversations.iter().any(|(own, _)| own == harness));
    } else if is_connected_to_a_home(here) {
        return Ok(None);
    }
    Ok(connected.into_iter().next().map(|(_, station)| station))
}

fn is_connected_to_a_home(dir: &Path) -> bool {
    Harness::ALL.into_iter().any(|harness| {
        let entrance = find_entrance(&listed_homes(harness), &[harness], dir);
        entrance.is_some_and(|entrance| !Station::is_at(&entrance.home))
    })
}
