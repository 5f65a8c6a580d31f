//! What the daily check blames, and what it advises.

use std::fmt;

use crate::display::Gun;

/// The likely reason why a profile no longer holds. Changes are fractions.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// The video mode or table, with what has changed.
    Mode(String),
    Unseen,
    /// A gun, or grey, had no reading within the meter's range.
    Unread(Option<Gun>),
    /// One gun's light, at every level.
    Gun(Gun, f64),
    /// Every gun's light alike.
    Overall(f64),
    /// One gun's dim end against its top.
    Curve(Gun, f64),
    /// Every gun's dim end against its top.
    Brightness(f64),
    /// Black's change, in cd/m².
    RoomLight(f64),
    /// One gun's colour, apart from its luminance.
    Colour(Gun, f64),
    /// Black's colour, apart from its luminance.
    RoomColour,
    /// The light of grey, where no gun alone has changed.
    Mixing(f64),
}

impl Cause {
    /// Its name in JSON.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Mode(_) => "video_mode",
            Self::Unseen => "patch_unseen",
            Self::Unread(_) => "below_range",
            Self::Gun(..) => "gun",
            Self::Overall(_) => "contrast_or_cold",
            Self::Curve(..) => "gun_curve",
            Self::Brightness(_) => "brightness",
            Self::RoomLight(_) | Self::RoomColour => "room_light",
            Self::Colour(..) => "gun_colour",
            Self::Mixing(_) => "mixing",
        }
    }

    /// The gun that it concerns, if only one.
    pub fn gun(&self) -> Option<Gun> {
        match *self {
            Self::Gun(gun, _) | Self::Curve(gun, _) | Self::Colour(gun, _) => Some(gun),
            Self::Unread(gun) => gun,
            _ => None,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by = |change: &f64| {
            format!("{:.1}% {}", change.abs() * 100.0, if *change < 0.0 { "dimmer" } else { "brighter" })
        };
        formatter.write_str(&match self {
            Self::Mode(change) => format!("{change}. Set it back as your experiment does, or calibrate again."),
            Self::Unseen => "the meter does not see the patch. Uncap it, aim it, and check the monitor.".into(),
            Self::Unread(gun) => {
                format!("{} is below the meter's range at every level, so it is unchecked.", channel_name(*gun))
            }
            Self::Gun(gun, change) => format!(
                "the {gun} gun is {}: it has aged, or a colour setting has moved. Calibrate again.",
                by(change)
            ),
            Self::Overall(change) => format!(
                "all guns are {}: the contrast or backlight setting has moved, or the display is not warm. \
                 Check the settings and the meter's aim, wait, and check again.",
                by(change)
            ),
            Self::Curve(gun, change) => format!(
                "the {gun} gun's curve has changed shape (its dim end is {}): its black level has moved. Calibrate again.",
                by(change)
            ),
            Self::Brightness(change) => format!(
                "the curves have changed shape (their dim ends are {}): the brightness (black level) or gamma setting has moved. \
                 Set it back, or calibrate again.",
                by(change)
            ),
            Self::RoomLight(change) => format!(
                "black has changed by {change:+.2} cd/m²: the room light is not as it was. Set it back, and check again."
            ),
            Self::Colour(gun, change) => format!(
                "the {gun} gun's colour has changed by {:.1}%, apart from its luminance: the display's colour mode \
                 has changed, or it has aged. Set it back, or calibrate again.",
                change * 100.0
            ),
            Self::Mixing(change) => format!(
                "grey is {}, though no gun alone has changed: the picture mode or a white boost is not as it was. \
                 Set it back, or calibrate again.",
                by(change)
            ),
            Self::RoomColour => {
                "black has changed colour: the room light is not as it was. Set it back, and check again.".into()
            }
        })
    }
}

/// A gun's name, or "grey" for all three together.
pub fn channel_name(gun: Option<Gun>) -> &'static str {
    gun.map_or("grey", Gun::name)
}
