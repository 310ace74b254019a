//! The worlds that are built in.

use std::sync::LazyLock;

use crate::formats::read_world;
use crate::world::World;

pub struct Sample {
    pub file: &'static str,
    pub title: &'static str,
    pub blurb: &'static str,
    pub text: &'static str,
    /// What the guided tour says on opening it, once there is a result, and once that is accepted.
    pub tour: Option<[&'static str; 3]>,
}

macro_rules! sample {
    ($file:literal, $title:literal, $blurb:literal) => {
        Sample {
            file: $file,
            title: $title,
            blurb: $blurb,
            text: include_str!(concat!("../sample_worlds/", $file)),
            tour: None,
        }
    };
}

const EVERYDAY: Sample =
    sample!("everyday.ron", "Everyday objects", "The library that gadgets are modelled on, with wishes to try.");

pub const ALL: &[Sample] = &[
    Sample {
        tour: Some([
            "This is a usage frame: how an everyday object is used. On the right is a wish that no object grants. Press Generate gadget.",
            "The object is above, and the gadget modelled on it below. Go to the first step and step forward to see why each card is there. Then press Keep gadget.",
            "The gadget is now part of this world, and any storyline can use it.",
        ]),
        ..sample!("flu_phone.ron", "Flu phone", "Invent a gadget: a toy phone that passes on the flu.")
    },
    Sample {
        tour: Some([
            "This is a storyline. Each wire joins what one step gives to what another needs. On the right, untick rescue, tick escape, and press Adapt storyline.",
            "Green cards are new, and red ghosts are gone. Step through the reasons below, or read the Story tab. Then press Accept.",
            "The result is a new storyline beside the old one. Try Play, or Export it for your team.",
        ]),
        ..sample!("witch_hunt.ron", "Witch hunt", "Adapt a storyline: swap one quest for another.")
    },
    sample!("cloud_truck.ron", "Cloud truck", "Both at once: a picnic that only a new gadget can save."),
    sample!("campaign.ron", "Campaign", "A whole game's worth of quests, with player profiles."),
    EVERYDAY,
];

impl Sample {
    pub fn world(&self) -> World {
        read_world(self.text).expect("a test reads every sample")
    }
}

pub fn find(file: &str) -> Option<&'static Sample> {
    ALL.iter().find(|sample| sample.file == file)
}

/// The everyday objects that any world's gadgets may draw on.
pub fn library() -> &'static World {
    static LIBRARY: LazyLock<World> = LazyLock::new(|| EVERYDAY.world());
    &LIBRARY
}

/// A new world that already has everyday verbs and recipes.
pub fn starter() -> World {
    read_world(include_str!("../assets/starter.ron")).expect("a test reads it")
}
