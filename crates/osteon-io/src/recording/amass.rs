//! AMASS's clips, whose bones come from a body that is given apart.

use std::io::{Cursor, Read, Seek};
use std::path::Path;

use osteon_motion::Take;
use osteon_npy::{Amass, Archive, Body};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Axes;
use osteon_structure::LengthUnit;

use super::{Content, Recording};
use crate::error::Error;
use crate::warning::{Warned, Warning};

/// The rate of a clip that states none.
const USUAL_FPS: f64 = 30.0;

/// Reads the bones for AMASS's clips: your own licensed SMPL, SMPL-H or SMPL-X model as an `.npz`,
/// or a `.npy` of rest joints. [`Reader::body`](crate::Reader::body) takes them.
///
/// # Errors
///
/// Those of [`Body::from_bytes`].
pub fn open_body(path: impl AsRef<Path>) -> Result<Body, Error> {
    let read = |path| Ok(Body::from_bytes(&std::fs::read(path)?)?);
    read(path.as_ref()).map_err(|error: Error| error.about(path.as_ref()))
}

impl Content {
    pub(crate) fn amass(file: impl Read + Seek) -> Result<Self, Error> {
        Ok(Self::Amass(Amass::read(&mut Archive::new(file)?)?))
    }
}

impl Recording {
    /// [`Self::take`] for work that may need only rotations. An AMASS clip with no body is then not
    /// refused, and its skeleton [has no bones](osteon_skeleton::Skeleton::is_boneless).
    ///
    /// # Errors
    ///
    /// The others of [`Self::take`].
    pub fn take_or_rotations(&self) -> Result<Warned<Take>, Error> {
        let Content::Amass(amass) = self.content() else { return self.take() };
        self.naming(|| {
            let (reader, mut warnings) = (&self.reader, Vec::new());
            let fps = amass.fps().or(reader.fps).unwrap_or_else(|| {
                let message = format!("it states no frame rate, so it is taken to have {USUAL_FPS}");
                warnings.push(Warning::new("rate_assumed", message));
                USUAL_FPS
            });
            let mut take = self.paired(amass.to_take(reader.body.as_ref(), fps)?)?;
            if let Some(up) = reader.up {
                take = take.with_axes(Axes::new(up, SignedAxis::PosX).unwrap_or(Axes::from_up(up)));
            }
            if reader.body.as_ref().is_some_and(Body::is_model) && take.skeleton().joint_count() < amass.joint_count() {
                let message = "the body model is of another kind than the clip, so only the 22 joints that they share are kept";
                warnings.push(Warning::new("joints_left_out", message));
            }
            Ok(Warned { value: take.resample(reader.fps.unwrap_or(fps))?, warnings })
        })
    }

    pub(super) fn amass_take(&self) -> Result<Warned<Take>, Error> {
        let refusal = "an AMASS clip has no bones, and this needs them; pass a body model's .npz or a .npy of rest joints";
        self.reader.body.as_ref().ok_or_else(|| Error::unfit(refusal, "body"))?;
        self.take_or_rotations()
    }

    /// This recording with the motion of `take`, if it is AMASS's and the bones are still its own.
    pub(super) fn amass_with(&self, take: &Take) -> Result<Option<Self>, Error> {
        let Content::Amass(like) = self.content() else { return Ok(None) };
        let body = self.reader.body.as_ref();
        if like.to_take(body, take.fps())?.skeleton().nodes() != take.skeleton().nodes() {
            return Ok(None);
        }
        let content = Content::Amass(Amass::from_take(take, Some(like), body)?).into();
        Ok(Some(Self { content, reader: self.reader.clone().fps(None), ..self.clone() }))
    }

    /// The bytes of an `.npz`. AMASS's own clips keep their world unless `up` is given, and others get
    /// +z, as AMASS has it.
    pub(crate) fn to_amass(
        &self,
        up: Option<SignedAxis>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<u8>, Error> {
        let like = if let Content::Amass(own) = self.content() { Some(own) } else { None };
        let mut take = self.take_or_rotations()?.add_to(warnings);
        if like.is_none() {
            let stated = self.unit().and_then(|unit| unit.parse().ok());
            let unit =
                stated.or(LengthUnit::nearest_to_a_person(take.body_size()?, LengthUnit::ALL));
            take = take.scaled(unit.map_or(1.0, LengthUnit::metres))?;
        }
        if let Some(up) = up.or(like.is_none().then_some(SignedAxis::PosZ)) {
            let turn = osteon_rotation::AxisTurn::between(take.skeleton().axes().up(), up);
            take = take.with_up(up)?.reorient_rest(turn.inverse())?;
        }
        // SMPL stands along +y at rest, whatever the world.
        let offsets = take
            .skeleton()
            .find_joint("left_knee")
            .ok()
            .and_then(|knee| take.skeleton().joints().nth(knee.index()));
        if let Some(down) = offsets.and_then(|knee| SignedAxis::dominant(&knee.rest().translation))
        {
            take =
                take.reorient_rest(osteon_rotation::AxisTurn::between(down, SignedAxis::NegY))?;
        }
        let mut bytes = Cursor::new(Vec::new());
        Amass::from_take(&take, like, self.reader.body.as_ref())?.write(&mut bytes)?;
        Ok(bytes.into_inner())
    }
}
