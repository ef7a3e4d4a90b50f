-- Instances and helpers, by the thousand.

-- A node's material and object offset are its own, even if it is an instance.
fn tanneryFollow nodes source =
(
    instanceReplace nodes source
    for item in nodes do
    (
        item.material = source.material
        item.objectOffsetPos = source.objectOffsetPos
        item.objectOffsetRot = source.objectOffsetRot
        item.objectOffsetScale = source.objectOffsetScale
    )
)

-- Not by `instance`, which would copy the source's keys, notes and hiding too.
fn tanneryNewNodes kind count size =
(
    for i = 1 to count collect
    (
        if kind == "box" then (Dummy boxsize:[size, size, size])
        else if kind == "axes" then (Point size:size axistripod:true)
        else (Editable_mesh())
    )
)

fn tanneryDescribe nodes parents names noted properties numbers definition =
(
    local rows = tanneryVectors numbers
    for i = 1 to nodes.count do
    (
        local item = nodes[i]
        item.name = names[i]
        item.parent = parents[i]
        item.controller.value = matrix3 rows[4 * i - 3] rows[4 * i - 2] rows[4 * i - 1] rows[4 * i]
        setUserPropBuffer item properties[i]
        custAttributes.add item definition baseObject:false
        local block = custAttributes.get item definition baseObject:false
        block.tannery_notes = noted[i]
    )
)
