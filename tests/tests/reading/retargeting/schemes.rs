//! Skeletons as several tools name and arrange them.
//!
//! A line is a joint: its name, the landmark that it stands on, and its role if it has one. A name
//! with `*` stands for a left and a right joint, with all that is below them.

#[derive(Clone, Copy)]
pub struct Scheme {
    pub name: &'static str,
    pub sides: [&'static str; 2],
    pub outline: &'static str,
}

pub const ALL: [Scheme; 9] = [MIXAMO, UNREAL, UNITY, VRM, RIGIFY, BIPED, CMU, DAZ, OWN];

pub const MIXAMO: Scheme = Scheme {
    name: "Mixamo",
    sides: ["Left", "Right"],
    outline: "
mixamorig:Hips hips hips
 mixamorig:Spine waist spine
  mixamorig:Spine1 ribs spine
   mixamorig:Spine2 chest spine
    mixamorig:Neck neck neck
     mixamorig:Head head head
      mixamorig:HeadTop_End crown
    mixamorig:*Shoulder collar shoulder
     mixamorig:*Arm shoulder upper_arm
      mixamorig:*ForeArm elbow lower_arm
       mixamorig:*Hand wrist hand
        mixamorig:*HandThumb1 thumb1 thumb
         mixamorig:*HandThumb2 thumb2 thumb
        mixamorig:*HandIndex1 index1 index
         mixamorig:*HandIndex2 index2 index
        mixamorig:*HandPinky1 little1 little
         mixamorig:*HandPinky2 little2 little
 mixamorig:*UpLeg hip upper_leg
  mixamorig:*Leg knee lower_leg
   mixamorig:*Foot ankle foot
    mixamorig:*ToeBase ball toes
     mixamorig:*Toe_End toe",
};

pub const UNREAL: Scheme = Scheme {
    name: "Unreal",
    sides: ["l", "r"],
    outline: "
root origin root
 pelvis hips hips
  spine_01 waist spine
   spine_02 waist+ribs spine
    spine_03 ribs spine
     spine_04 ribs+chest spine
      spine_05 chest spine
       neck_01 neck neck
        neck_02 neck+head neck
         head head head
       clavicle_* collar shoulder
        upperarm_* shoulder upper_arm
         upperarm_twist_01_* shoulder+elbow
         lowerarm_* elbow lower_arm
          lowerarm_twist_01_* elbow+wrist forearm_twist
          hand_* wrist hand
           thumb_01_* thumb1 thumb
            thumb_02_* thumb2 thumb
           index_metacarpal_* wrist+index1
            index_01_* index1 index
             index_02_* index2 index
           pinky_metacarpal_* wrist+little1
            pinky_01_* little1 little
             pinky_02_* little2 little
  thigh_* hip upper_leg
   thigh_twist_01_* hip+knee
   calf_* knee lower_leg
    calf_twist_01_* knee+ankle
    foot_* ankle foot
     ball_* ball toes
 ik_foot_root origin
  ik_foot_* ankle
 ik_hand_root origin
  ik_hand_* wrist",
};

pub const UNITY: Scheme = Scheme {
    name: "Unity",
    sides: ["Left", "Right"],
    outline: "
Hips hips hips
 Spine waist spine
  Chest chest spine
   Neck neck neck
    Head head head
   *Shoulder collar shoulder
    *UpperArm shoulder upper_arm
     *LowerArm elbow lower_arm
      *Hand wrist hand
       *IndexProximal index1 index
        *IndexIntermediate index2 index
       *LittleProximal little1 little
        *LittleIntermediate little2 little
 *UpperLeg hip upper_leg
  *LowerLeg knee lower_leg
   *Foot ankle foot
    *Toes ball toes",
};

pub const VRM: Scheme = Scheme {
    name: "VRM",
    sides: ["L", "R"],
    outline: "
Root origin root
 J_Bip_C_Hips hips hips
  J_Bip_C_Spine waist spine
   J_Bip_C_Chest ribs spine
    J_Bip_C_UpperChest chest spine
     J_Sec_*_Bust1 collar
     J_Bip_C_Neck neck neck
      J_Bip_C_Head head head
       J_Sec_Hair1_01 crown
     J_Bip_*_Shoulder collar shoulder
      J_Bip_*_UpperArm shoulder upper_arm
       J_Bip_*_LowerArm elbow lower_arm
        J_Bip_*_Hand wrist hand
         J_Bip_*_Index1 index1 index
          J_Bip_*_Index2 index2 index
         J_Bip_*_Little1 little1 little
          J_Bip_*_Little2 little2 little
  J_Bip_*_UpperLeg hip upper_leg
   J_Sec_*_SkirtFront hip+knee
   J_Bip_*_LowerLeg knee lower_leg
    J_Bip_*_Foot ankle foot
     J_Bip_*_ToeBase ball toes",
};

/// Its deform bones alone, whose limbs hang from the root. No name says neck or head.
pub const RIGIFY: Scheme = Scheme {
    name: "Rigify",
    sides: ["L", "R"],
    outline: "
root origin root
 DEF-spine hips hips
  DEF-spine.001 waist spine
   DEF-spine.002 ribs spine
    DEF-spine.003 chest spine
     DEF-spine.004 neck neck
      DEF-spine.005 neck+head neck
       DEF-spine.006 head head
 DEF-thigh.* hip upper_leg
  DEF-thigh.*.001 hip+knee
   DEF-shin.* knee lower_leg
    DEF-shin.*.001 knee+ankle
     DEF-foot.* ankle foot
      DEF-toe.* ball toes
 DEF-shoulder.* collar shoulder
 DEF-upper_arm.* shoulder upper_arm
  DEF-upper_arm.*.001 shoulder+elbow
   DEF-forearm.* elbow lower_arm
    DEF-forearm.*.001 elbow+wrist forearm_twist
     DEF-hand.* wrist hand
      DEF-palm.01.* wrist+index1
       DEF-f_index.01.* index1 index
        DEF-f_index.02.* index2 index
       DEF-thumb.01.* thumb1 thumb
        DEF-thumb.02.* thumb2 thumb
      DEF-palm.04.* wrist+little1
       DEF-f_pinky.01.* little1 little
        DEF-f_pinky.02.* little2 little
 foot_ik.* ankle
 ORG-shin.* knee",
};

/// The thighs hang from the spine, and the collarbones from the neck.
pub const BIPED: Scheme = Scheme {
    name: "Biped",
    sides: ["L", "R"],
    outline: "
Bip01 hips
 Bip01~Footsteps origin
 Bip01~Pelvis hips hips
  Bip01~Spine waist spine
   Bip01~*~Thigh hip upper_leg
    Bip01~*~Calf knee lower_leg
     Bip01~*~Foot ankle foot
      Bip01~*~Toe0 ball toes
       Bip01~*~Toe0Nub toe
   Bip01~Spine1 chest spine
    Bip01~Neck neck neck
     Bip01~Head head head
      Bip01~HeadNub crown
     Bip01~*~Clavicle collar shoulder
      Bip01~*~UpperArm shoulder upper_arm
       Bip01~*~Forearm elbow lower_arm
        Bip01~*~Hand wrist hand
         Bip01~*~Finger0 thumb1 thumb
          Bip01~*~Finger01 thumb2 thumb
         Bip01~*~Finger1 index1 index
          Bip01~*~Finger11 index2 index
         Bip01~*~Finger2 little1 middle
          Bip01~*~Finger21 little2 middle",
};

pub const CMU: Scheme = Scheme {
    name: "CMU",
    sides: ["Left", "Right"],
    outline: "
Hips hips hips
 *HipJoint hips
  *UpLeg hip upper_leg
   *Leg knee lower_leg
    *Foot ankle foot
     *ToeBase ball toes
 LowerBack hips spine
  Spine ribs spine
   Spine1 chest spine
    Neck chest neck
     Neck1 neck neck
      Head head head
    *Shoulder chest shoulder
     *Arm shoulder upper_arm
      *ForeArm elbow lower_arm
       *Hand wrist hand
        *FingerBase wrist
         *HandIndex1 wrist+index1
        *Thumb wrist",
};

pub const DAZ: Scheme = Scheme {
    name: "DAZ",
    sides: ["l", "r"],
    outline: "
hip hips hips
 pelvis hips
  *ThighBend hip upper_leg
   *ThighTwist hip+knee
    *Shin knee lower_leg
     *Foot ankle foot
      *Metatarsals ankle+ball
      *Toe ball toes
 abdomenLower waist spine
  abdomenUpper waist+ribs spine
   chestLower ribs spine
    chestUpper chest spine
     *Collar collar shoulder
      *ShldrBend shoulder upper_arm
       *ShldrTwist shoulder+elbow
        *ForearmBend elbow lower_arm
         *ForearmTwist elbow+wrist forearm_twist
          *Hand wrist hand
           *Thumb1 thumb1 thumb
            *Thumb2 thumb2 thumb
           *Carpal1 wrist+index1
            *Index1 index1 index
             *Index2 index2 index
           *Carpal4 wrist+little1
            *Pinky1 little1 little
             *Pinky2 little2 little
     neckLower neck neck
      neckUpper neck+head neck
       head head head",
};

/// No name says anything, not even a side.
pub const OWN: Scheme = Scheme {
    name: "own",
    sides: ["p", "q"],
    outline: "
n0 hips hips
 n1 waist spine
  n2 chest spine
   n3 neck neck
    n4 head head
     n5 crown
   n6* collar shoulder
    n7* shoulder upper_arm
     n8* shoulder+elbow
      n9* elbow lower_arm
       n10* wrist hand
        n11* thumb1 thumb
         n12* thumb2 thumb
        n13* index1 index
         n14* index2 index
        n15* little1 middle
         n16* little2 middle
 n17* hip upper_leg
  n18* knee lower_leg
   n19* ankle foot
    n20* ball toes
     n21* toe",
};
