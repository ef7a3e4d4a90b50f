-- Nodes, their notes and their matrices. Data arrives as arguments, never as source.

-- Custom attributes, unlike AppData, are taken back by Undo along with the mesh that they describe.
fn tanneryDefinition =
(
    attributes TanneryNotes attribID:#(0x4f1a73c2, 0x2b9d5e07) version:1
    (
        parameters main
        (
            tannery_notes type:#string default:""
            tannery_metadata type:#string default:""
            tannery_clips type:#string default:""
            tannery_weights type:#string default:""
            tannery_own type:#material
        )
    )
)

fn tanneryRows tm =
(
    local a = tm.row1
    local b = tm.row2
    local c = tm.row3
    local d = tm.row4
    #(a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, d.x, d.y, d.z)
)

fn tanneryVectors numbers =
(
    for i = 1 to numbers.count by 3 collect [numbers[i], numbers[i + 1], numbers[i + 2]]
)

fn tanneryNumbers vectors =
(
    local numbers = #()
    for v in vectors do join numbers #(v.x, v.y, v.z)
    numbers
)

fn tanneryProduct a b = (a * b)

fn tanneryBits indices = (indices as bitArray)

fn tanneryIndices bits = (bits as array)

fn tanneryClassName item = ((classOf item) as string)

-- Max's own lists can have gaps, and nodes that are deleted but not yet freed.
fn tanneryHandles nodes = (for item in nodes where (isValidNode item) collect (getHandleByAnim item))

fn tanneryLayerNames item =
(
    local names = #()
    local current = item.layer
    while current != undefined do
    (
        append names current.name
        current = current.getParent()
    )
    names
)

fn tanneryBoneHandles item =
(
    local handles = #()
    for entry in item.modifiers where handles.count == 0 and (classOf entry) == Skin do
    (
        handles = tanneryHandles (skinOps.GetBoneNodes entry)
    )
    handles
)

-- A spline counts once a modifier gives it faces. Asking a node for its class evaluates it.
fn tanneryIsMesh item =
(
    local isGeometry = (superClassOf item.baseObject) == GeometryClass
    if not isGeometry and item.modifiers.count > 0 do isGeometry = ((superClassOf item) == GeometryClass)
    isGeometry and (item.modifiers.count > 0 or (canConvertTo item TriMeshGeometry))
)

-- Thirteen values for each node.
fn tanneryOutline nodes definition =
(
    local values = #()
    for item in nodes do
    (
        local block = custAttributes.get item definition baseObject:false
        append values item
        append values (getHandleByAnim item)
        append values item.inode.handle
        append values (if item.parent == undefined then undefined else (getHandleByAnim item.parent))
        append values item.name
        append values (tanneryClassName item.baseObject)
        append values (tanneryClassName item.controller)
        append values (tanneryIsMesh item)
        append values (isGroupHead item)
        append values (if block == undefined then "" else block.tannery_notes)
        append values (tanneryLayerNames item)
        append values (tanneryBoneHandles item)
        append values (getHandleByAnim item.baseObject)
    )
    values
)

fn tanneryWorlds nodes =
(
    local numbers = #()
    for item in nodes do join numbers (tanneryRows (at time 0 (item.transform)))
    numbers
)

fn tannerySkinPose item = (tanneryNumbers #(item.skinPos, item.skinRot, item.skinScale))

fn tanneryOffset item =
(
    local numbers = tanneryRows (item.objectOffsetRot as matrix3)
    join numbers (tanneryNumbers #(item.objectOffsetPos, item.objectOffsetScale))
)

fn tanneryMaterialsNamed nodes wanted =
(
    local found = #()
    for item in nodes where item.material != undefined do
    (
        local slots = #(item.material)
        if (classOf item.material) == Multimaterial do slots = item.material.materialList
        for slot in slots where slot != undefined and slot.name == wanted do append found slot
    )
    found
)
