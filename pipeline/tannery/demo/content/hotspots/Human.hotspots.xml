<!-- Where a character is dragged, and which sliders that moves.
     A region's id is its value in the map: red for top, green for macro and blue for micro.
     A wedge is for a camera between two angles: 0 is in front, 90 on either side and 180 behind.
     X rises outward, or forward in a profile. Y rises upward. -->
<Hotspots version="1" config="Human.config.wsk">
  <Skin mesh="characters/Body/Body_F.gamex.glb" map="hotspots/Human.png"/>
  <Skin mesh="characters/Body/Body_M.gamex.glb" map="hotspots/Human.png"/>

  <Region name="Hips" level="top" id="250">
    <Wedge from="0" to="50">
      <X slot="Hips"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Seat" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Hips"/>
    </Wedge>
  </Region>

  <Region name="Waist" level="top" id="220">
    <Wedge from="0" to="50">
      <X slot="Waist"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Belly"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Waist"/>
    </Wedge>
  </Region>

  <Region name="Shoulders" level="top" id="190">
    <Wedge from="0" to="50">
      <X slot="Shoulders"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Muscle"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Shoulders"/>
    </Wedge>
  </Region>

  <Region name="Arms" level="top" id="160">
    <Wedge from="0" to="50" round="true" cursor="scale">
      <X slot="Arms"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Muscle"/>
    </Wedge>
    <Wedge from="130" to="180" round="true" cursor="scale">
      <X slot="Arms"/>
    </Wedge>
  </Region>

  <Region name="Legs" level="top" id="130">
    <Wedge from="0" to="50" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
    <Wedge from="50" to="130" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
    <Wedge from="130" to="180" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
  </Region>

  <Region name="Body" level="top" id="100">
    <Wedge from="0" to="50">
      <X slot="Weight"/>
      <Y slot="Height"/>
    </Wedge>
    <Wedge from="50" to="130" round="true">
      <X slot="Weight"/>
      <Y slot="Height"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Weight"/>
      <Y slot="Height"/>
    </Wedge>
  </Region>

  <Region name="Nose" level="macro" id="250">
    <Wedge from="0" to="50">
      <X slot="NoseWidth"/>
      <Y slot="NoseHeight"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="NoseLength"/>
      <Y slot="NoseHeight"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="NoseWidth"/>
      <Y slot="NoseHeight"/>
    </Wedge>
  </Region>

  <Region name="Mouth" level="macro" id="240">
    <Wedge from="0" to="180">
      <X slot="MouthWidth"/>
    </Wedge>
  </Region>

  <Region name="Chin" level="macro" id="230">
    <Wedge from="0" to="50">
      <X slot="Jaw"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="ChinDepth"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Jaw"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
  </Region>

  <Region name="Ears" level="macro" id="220">
    <Wedge from="0" to="50">
      <X slot="Ears"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Ears" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Ears"/>
    </Wedge>
  </Region>

  <Region name="Brows" level="macro" id="210">
    <Wedge from="0" to="180">
      <Y slot="BrowHeight"/>
    </Wedge>
  </Region>

  <Region name="Cheeks" level="macro" id="200">
    <Wedge from="0" to="50">
      <X slot="Cheeks"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Cheeks"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Cheeks"/>
    </Wedge>
  </Region>

  <Region name="Jaw" level="macro" id="190">
    <Wedge from="0" to="50">
      <X slot="Jaw"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="ChinDepth"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Jaw"/>
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
  </Region>

  <Region name="Chest" level="macro" id="180">
    <Wedge from="0" to="50">
      <X slot="Chest"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Chest"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Chest"/>
    </Wedge>
  </Region>

  <Region name="Eyes" level="macro" id="170">
    <Wedge from="0" to="50">
      <X slot="EyeSpacing"/>
      <Y slot="EyeSize"/>
    </Wedge>
    <Wedge from="50" to="130">
      <Y slot="EyeSize"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="EyeSpacing"/>
      <Y slot="EyeSize"/>
    </Wedge>
  </Region>

  <Region name="Seat" level="macro" id="160">
    <Wedge from="0" to="50">
      <X slot="Hips"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Seat" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Hips"/>
      <Y slot="Seat"/>
    </Wedge>
  </Region>

  <Region name="Belly" level="macro" id="150">
    <Wedge from="0" to="50">
      <X slot="Waist"/>
      <Y slot="Belly" sign="-1"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Belly"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Waist"/>
      <Y slot="Belly" sign="-1"/>
    </Wedge>
  </Region>

  <Region name="Waist" level="macro" id="140">
    <Wedge from="0" to="50">
      <X slot="Waist"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Weight"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Waist"/>
    </Wedge>
  </Region>

  <Region name="Shoulders" level="macro" id="130">
    <Wedge from="0" to="50">
      <X slot="Shoulders"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Muscle"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Shoulders"/>
    </Wedge>
  </Region>

  <Region name="Hips" level="macro" id="120">
    <Wedge from="0" to="50">
      <X slot="Hips"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Seat" sign="-1"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Hips"/>
    </Wedge>
  </Region>

  <Region name="Arms" level="macro" id="110">
    <Wedge from="0" to="50" round="true" cursor="scale">
      <X slot="Arms"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Arms"/>
    </Wedge>
    <Wedge from="130" to="180" round="true" cursor="scale">
      <X slot="Arms"/>
    </Wedge>
  </Region>

  <Region name="Legs" level="macro" id="100">
    <Wedge from="0" to="50" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
    <Wedge from="50" to="130" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
    <Wedge from="130" to="180" round="true">
      <X slot="Legs"/>
      <Y slot="LegLength"/>
    </Wedge>
  </Region>

  <Region name="Upper Arms and Back" level="macro" id="90">
    <Wedge from="0" to="50">
      <X slot="Muscle"/>
    </Wedge>
    <Wedge from="50" to="130" round="true" cursor="scale">
      <X slot="Weight"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Muscle"/>
    </Wedge>
  </Region>

  <Region name="Nose Tip" level="micro" id="250">
    <Wedge from="0" to="50">
      <X slot="NoseLength"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="NoseLength"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="NoseLength"/>
    </Wedge>
  </Region>

  <Region name="Nostrils" level="micro" id="220">
    <Wedge from="0" to="50">
      <X slot="NoseWidth"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="NoseLength"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="NoseWidth"/>
    </Wedge>
  </Region>

  <Region name="Nose Bridge" level="micro" id="190">
    <Wedge from="0" to="180">
      <Y slot="NoseHeight"/>
    </Wedge>
  </Region>

  <Region name="Chin Tip" level="micro" id="160">
    <Wedge from="0" to="50">
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="ChinDepth"/>
    </Wedge>
    <Wedge from="130" to="180">
      <Y slot="ChinLength" sign="-1"/>
    </Wedge>
  </Region>

  <Region name="Cheekbones" level="micro" id="130">
    <Wedge from="0" to="50">
      <X slot="Cheeks"/>
    </Wedge>
    <Wedge from="50" to="130">
      <X slot="Cheeks"/>
    </Wedge>
    <Wedge from="130" to="180">
      <X slot="Cheeks"/>
    </Wedge>
  </Region>

  <Region name="Eye Size" level="micro" id="100">
    <Wedge from="0" to="50" cursor="scale">
      <X slot="EyeSize"/>
    </Wedge>
    <Wedge from="50" to="130">
      <Y slot="EyeSize"/>
    </Wedge>
    <Wedge from="130" to="180" cursor="scale">
      <X slot="EyeSize"/>
    </Wedge>
  </Region>
</Hotspots>
