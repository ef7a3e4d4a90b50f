"""A config with sliders and archetypes, on a body for each gender."""

from wolfskin_files import GENDER, version

SLIDER_SLOTS = """<FolderSlot slot="Human">
      <EnumSlot slot="Gender" values="Male Female"/>
      <ItemSlot slot="Body" skin="true"/>
      <ItemSlot slot="Hat"/>
      <MaterialSlot slot="Look">
        <Parameter name="Tone" type="color"/>
        <Parameter name="Tattoo" type="texture"/>
        <Parameter name="Fade" type="number"/>
      </MaterialSlot>
      <FolderSlot slot="Build">
        <SliderSlot slot="Weight" min="-1" max="1">
          <!-- baked from the sculpt -->
          <DeformationMap map="textures/F.dmap" robe="textures/Robe.dmap" tags="Female"/>
          <DeformationMap map="textures/M.dmap" tags="Male"/>
          <BlendShape name="Thin" at="-0.5"/>
        </SliderSlot>
        <SliderSlot slot="Height" min="150" max="200" default="170">
          <BonePose joint="head" move="0 0.02 0" scale="1.1"/>
        </SliderSlot>
      </FolderSlot>
      <FolderSlot slot="Face">
        <ArchetypeSlot slot="Plain" default="1"/>
        <ArchetypeSlot slot="Round">
          <BlendShape name="Round"/>
          <Layer slot="Body" material="Skin" texture="textures/Round.png"/>
        </ArchetypeSlot>
        <ArchetypeSlot slot="Long">
          <BlendShape name="Long"/>
          <Layer slot="Body" material="Skin" texture="textures/Long.png"/>
        </ArchetypeSlot>
      </FolderSlot>
    </FolderSlot>"""
FACES = ("Plain", "Round", "Long")


def configure(studio, *attributes, slots=SLIDER_SLOTS):
    path = studio.config(GENDER, slots=slots)
    section = f"<Attributes>{''.join(attributes)}</Attributes></WolfskinConfig>"
    if attributes:
        path.write_text(path.read_text("utf-8").replace("</WolfskinConfig>", section), "utf-8")
    return path


def body(studio, *layers):
    return studio.item("Body", "Body", version("Body_M", "Male", *layers), version("Body_F", "Female"))


def numbers(solution):
    return {slot: slider.value for slot, slider in solution.sliders.items()}
