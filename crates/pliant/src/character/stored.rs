//! Characters in a snapshot.

use pliant_state::{Fields, FileError, Result, require, state};

use super::{BoneCollider, Figure, Piece, Stance, check_joints};
use crate::collider::ColliderId;
use crate::{Bone, check};

state!(Stance { kept: [pose, joints], new: |_| Ok(Stance::default()) });

state!(Figure {
    kept: [collider, bones, skin, colliders, before, now, target],
    derived: [pieces, places],
    new: Figure::from_fields,
});

impl Figure {
    fn from_fields(fields: &mut Fields) -> Result<Self> {
        let (bones, colliders): (std::sync::Arc<[Bone]>, std::sync::Arc<[BoneCollider]>) =
            (fields.read("bones")?, fields.read("colliders")?);
        let [before, now, target]: [Stance; 3] = [fields.read("before")?, fields.read("now")?, fields.read("target")?];
        for Stance { pose, joints } in [&before, &now, &target] {
            check::pose(*pose).and(check_joints(joints, bones.len())).map_err(FileError::invalid)?;
        }
        let skin: Option<crate::Skin> = fields.read("skin")?;
        require(skin.as_ref().is_none_or(|skin| skin.bones().len() == bones.len()), "the skin has other bones")?;
        let pieces = colliders.iter().map(|collider| Piece::new(collider, &bones).map_err(FileError::invalid));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        let places = pieces.iter().map(|piece| [piece.place(&before.joints), piece.place(&now.joints)]).collect();
        Ok(Self { collider: fields.read("collider")?, bones, skin, colliders, pieces, before, now, target, places })
    }

    pub fn collider(&self) -> ColliderId {
        self.collider
    }
}
