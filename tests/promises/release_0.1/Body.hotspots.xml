<!-- Where a character is dragged, and which sliders that moves.
     A region's id is its value in the map: red for top, green for macro and blue for micro.
     A wedge is for a camera between two angles: 0 is in front, 90 on either side and 180 behind.
     X rises outward, or forward in a profile. Y rises upward. -->
<Hotspots version="1" config="Human.config.wsk">
  <Skin mesh="art/Body.gamex.glb" piece="Body" map="art/Hotspots.png"/>

  <Region name="Trunk" level="top" id="10" size="0.25">
    <Wedge from="0" to="50" round="true" cursor="scale">
      <X slot="Weight"/>
      <Y slot="Neck" sign="-1"/>
    </Wedge>
    <Wedge from="50" to="130" highlight="art/Mask.png">
      <X slot="Weight"/>
    </Wedge>
  </Region>

  <Region name="Chin" level="macro" id="20">
    <Wedge from="0" to="180">
      <Y slot="Neck"/>
    </Wedge>
  </Region>
</Hotspots>
