"""A strict stand-in for `p4`, after Perforce's command reference. Its server is one file.

Whatever it does not know is a usage error, and is noted in the server's "misuses".
"""

# It starts hundreds of times, and importing pathlib, json or getopt would slow each start.
# ruff: noqa: PTH101, PTH103, PTH109, PTH110, PTH113, PTH116, PTH118, PTH120, PTH123
import marshal
import os
import sys
import time

WARNING, FAILED = 2, 3
OPTIONS = {
    "info": "",
    "fstat": "",
    "edit": "",
    "lock": "",
    "add": "f",
    "move": "k",
    "diff": "s:",
    "revert": "ak",
    "sync": "f",
    "change": "id:",
    "reopen": "c:",
    "submit": "f:c:",
}
ESCAPES = {"%": "%25", "@": "%40", "#": "%23", "*": "%2A"}


class Misuse(Exception):
    pass


def read(path):
    with open(path, "rb") as stream:
        return stream.read()


def escape(name):
    return "".join(ESCAPES.get(letter, letter) for letter in name)


def unescape(spec):
    name = spec
    for letter, code in reversed(ESCAPES.items()):
        name = name.replace(code, letter)
    if escape(name) != spec:
        raise Misuse(f"an unescaped wildcard or revision in {spec}")
    return name


def parse(arguments, known):
    options = {}
    while arguments and arguments[0].startswith("-"):
        option, *arguments = arguments
        if f"{option[1:2]}:" in known and option != "-":
            options[option[:2]] = option[2:] or arguments.pop(0)
        elif len(option) == 2 and option[1] in known:
            options[option] = ""
        else:
            raise Misuse(f"the unknown option {option}")
    return options, arguments


def configuration():
    """From the nearest P4CONFIG file, looked for from PWD as the real client does."""
    folder = os.environ.get("PWD", os.getcwd())
    while not os.path.isfile(file := os.path.join(folder, os.environ.get("P4CONFIG", "\n"))):
        if folder == os.path.dirname(folder):
            return {name: os.environ[name] for name in ("P4PORT", "P4USER", "P4CLIENT") if name in os.environ}
        folder = os.path.dirname(folder)
    return dict(line.split("=", 1) for line in read(file).decode().splitlines())


class Command:
    def __init__(self, server, user, client):
        self.server, self.user, self.client = server, user, client
        self.depot, self.workspace = server["depot"], server["clients"].get(client)
        self.code = 0

    def say(self, **record):
        encoded = {key.encode(): v.encode() if isinstance(v, str) else v for key, v in record.items()}
        sys.stdout.buffer.write(marshal.dumps(encoded, 0))

    def note(self, text):
        self.say(code="info", level=0, data=text)

    def error(self, text, severity=WARNING):
        self.code |= severity >= FAILED
        self.say(code="error", data=text + "\n", severity=severity, generic=17)

    def stat(self, name, **fields):
        self.say(code="stat", depotFile=f"//depot/{escape(name)}", clientFile=self.local(name), **fields)

    def local(self, name):
        return os.path.join(self.workspace["root"], *name.split("/"))

    def others(self, name):
        return [
            (f"{client['user']}@{title}", client["open"][name])
            for title, client in self.server["clients"].items()
            if title != self.client and name in client["open"]
        ]

    def kind(self, name):
        return self.server["types"].get(name.rpartition(".")[2], "binary")

    def head(self, name):
        return len(self.depot.get(name, ()))

    def is_deleted(self, name):
        return name in self.depot and self.depot[name][-1] is None

    def had(self, name):
        return bytes.fromhex(self.depot[name][self.workspace["have"][name] - 1])

    def put(self, name, data):
        path = self.local(name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if os.path.exists(path):
            os.chmod(path, 0o644)
        with open(path, "wb") as stream:
            stream.write(data)
        os.chmod(path, 0o444)

    def differs(self, name):
        return os.path.exists(self.local(name)) and read(self.local(name)) != self.had(name)

    def names(self, specs, among, otherwise, literal=False):
        if not specs:
            raise Misuse("no files, which would mean the whole workspace")
        root = self.workspace["root"] + os.sep
        for spec in specs:
            path = spec if literal else unescape(spec)
            name = path[len(root) :].replace(os.sep, "/")
            if not path.startswith(root):
                self.error(f"Path '{spec}' is not under client's root '{root[:-1]}'.", FAILED)
            elif name.startswith("unmapped/"):
                # In another letter case, as a drive letter may be.
                self.error(f"{spec[: -len(name)].swapcase()}{name} - file(s) not in client view.")
            elif among is None:
                yield name
            else:
                found = [n for n in among if n == name or (name.endswith("...") and n.startswith(name[:-3]))]
                yield from sorted(found)
                if not found:
                    self.error(f"{spec} - {otherwise}")

    def opened(self, specs):
        return self.names(specs, list(self.workspace["open"]), "file(s) not opened on this client.")

    def info(self, options, specs):
        known = {"clientName": self.client, "clientRoot": self.workspace["root"]} if self.workspace else {}
        self.say(code="stat", **{"userName": self.user, "clientName": "*unknown*", **known})

    def fstat(self, options, specs):
        known = {
            *self.depot,
            *(name for client in self.server["clients"].values() for name in client["open"]),
        }
        for name in self.names(specs, known, "no such file(s)."):
            fields = {"isMapped": ""}
            if name in self.depot:
                action = "move/delete" if self.is_deleted(name) else "edit"
                fields |= {"headAction": action, "headType": self.kind(name), "headRev": str(self.head(name))}
            if name in self.workspace["have"]:
                fields["haveRev"] = str(self.workspace["have"][name])
            if ours := self.workspace["open"].get(name):
                fields |= {"action": ours["action"], "change": ours["change"], "type": self.kind(name)}
                fields |= {"ourLock": ""} if ours["lock"] else {}
            # An edge server does not show what is open on another.
            for number, (who, theirs) in enumerate([] if self.server["is_edge"] else self.others(name)):
                fields |= {f"otherOpen{number}": who, f"otherAction{number}": theirs["action"]}
                fields |= {"otherOpen": str(number + 1)}
                fields |= {"otherLock": "", "otherLock0": who} if theirs["lock"] else {}
            self.stat(name, **fields)

    def edit(self, options, specs):
        for name in self.names(specs, self.workspace["have"], "file(s) not on client."):
            if name in self.workspace["open"]:
                self.note(f"//depot/{name} - currently opened for {self.workspace['open'][name]['action']}")
                continue
            if self.others(name) and "+l" in self.kind(name):
                self.note(f"//depot/{name} - can't edit exclusive file already opened")
            else:
                self.workspace["open"][name] = {"action": "edit", "change": "default", "lock": False}
                if os.path.exists(self.local(name)):
                    os.chmod(self.local(name), 0o644)
                self.stat(name, action="edit")
            for who, _ in self.others(name):
                self.note(f"//depot/{name} - also opened by {who}")
            if self.workspace["have"][name] < self.head(name):
                self.note(f"//depot/{name} - must sync/resolve #{self.head(name)} before submitting")

    def lock(self, options, specs):
        for name in self.opened(specs):
            if holders := [who for who, theirs in self.others(name) if theirs["lock"]]:
                self.note(f"//depot/{name} - already locked by {holders[0]}")
            elif self.workspace["open"][name]["lock"]:
                self.note(f"//depot/{name} - already locked")
            elif "+l" not in self.kind(name):
                self.workspace["open"][name]["lock"] = True
                self.stat(name)

    def add(self, options, specs):
        for name in self.names(specs, None, "", literal="-f" in options):
            if not os.path.isfile(self.local(name)):
                raise Misuse(f"{name} is added before it exists, so its type would be a guess")
            if name in self.depot and not self.is_deleted(name):
                self.note(f"//depot/{name} - can't add existing file")
            elif name.startswith("ignored/"):
                # The server announces it before the client turns it down.
                self.stat(name, action="add")
                self.say(code="info", level=34, data=f"{self.local(name)} - ignored file can't be added.")
                self.code = 1
            else:
                self.workspace["open"][name] = {"action": "add", "change": "default", "lock": False}
                self.stat(name, action="add")

    def move(self, options, specs):
        if "-k" not in options or len(specs) != 2 or specs[0].endswith("...") != specs[1].endswith("..."):
            raise Misuse("a move that is not of one file or folder, on the server alone")
        opened = self.workspace["open"]
        source, target = (name.removesuffix("...") for name in self.names(specs, None, ""))
        for name in [name for name in self.opened(specs[:1]) if opened[name]["action"] != "move/delete"]:
            new, ours = target + name[len(source) :], opened[name]
            origin = ours.get("origin", name)
            if new != origin and (new in opened or (new in self.depot and not self.is_deleted(new))):
                self.note(f"//depot/{new} - can't move to an existing file")
                continue
            del opened[name]
            if ours["action"] == "add":
                opened[new] = ours
            elif new == origin:
                opened[new] = {"action": "edit", "change": ours["change"], "lock": ours["lock"]}
            else:
                opened[origin] = {"action": "move/delete", "change": ours["change"], "lock": ours["lock"]}
                opened[new] = ours | {"action": "move/add", "origin": origin}
            self.stat(new, action=opened[new]["action"])

    def diff(self, options, specs):
        if options.get("-s") not in ("a", "e"):
            raise Misuse("a diff that would start a diff program")
        wants_open = options["-s"] == "a"
        among = [name for name in self.workspace["have"] if (name in self.workspace["open"]) == wants_open]
        for name in filter(self.differs, self.names(specs, among, "file(s) not opened on this client.")):
            self.stat(name)

    def revert(self, options, specs):
        for name in self.opened(specs):
            is_edit = self.workspace["open"][name]["action"] == "edit"
            if "-a" not in options or (is_edit and not self.differs(name)):
                del self.workspace["open"][name]
                if is_edit and "-k" not in options:
                    self.put(name, self.had(name))
                self.stat(name, action="reverted")

    def sync(self, options, specs):
        for spec in specs or [""]:
            for name in self.names([spec.removesuffix("#have")], self.depot, "no such file(s)."):
                have, path = self.workspace["have"], self.local(name)
                wanted = have[name] if spec.endswith("#have") else self.head(name)
                if name in self.workspace["open"]:
                    raise Misuse(f"{name} is synced while open, which would leave it waiting for a resolve")
                if "-f" not in options and have.get(name) == wanted:
                    self.error(f"{spec} - file(s) up-to-date.")
                elif "-f" not in options and os.path.exists(path) and os.stat(path).st_mode & 0o200:
                    self.error(f"Can't clobber writable file {path}", FAILED)
                elif self.depot[name][wanted - 1] is None:
                    del have[name]
                    os.chmod(path, 0o644)
                    os.remove(path)  # noqa: PTH107
                    self.stat(name, action="deleted")
                else:
                    have[name] = wanted
                    self.put(name, self.had(name))
                    self.stat(name, action="updated")

    def change(self, options, specs):
        pending = self.server["pending"]
        if "-d" in options:
            if any(ours["change"] == options["-d"] for ours in self.workspace["open"].values()):
                return self.note(f"Change {options['-d']} has open file(s) and can't be deleted.")
            del pending[options["-d"]]
            return self.note(f"Change {options['-d']} deleted.")
        if "-i" not in options:
            raise Misuse("a form that would open an editor")
        form = {key.decode(): value.decode() for key, value in marshal.load(sys.stdin.buffer).items()}
        description = form.pop("Description")
        if form != {"Change": "new", "Client": self.client, "User": self.user, "Status": "new"}:
            raise Misuse(f"the form {form}")
        self.server["counter"] += 1
        pending[str(self.server["counter"])] = description
        return self.note(f"Change {self.server['counter']} created.")

    def reopen(self, options, specs):
        if options["-c"] not in ("default", *self.server["pending"]):
            raise Misuse(f"the unknown change {options['-c']}")
        for name in self.opened(specs):
            self.workspace["open"][name]["change"] = options["-c"]
            self.stat(name, change=options["-c"])

    def submit(self, options, specs):
        if specs or "-c" not in options or options.get("-f", "submitunchanged") != "submitunchanged":
            raise Misuse("a submit that is not of a numbered change")
        number, have = options["-c"], self.workspace["have"]
        names = [name for name, ours in self.workspace["open"].items() if ours["change"] == number]
        origins = {self.workspace["open"][name].get("origin") for name in names} - {None}
        if origins != {name for name in names if self.workspace["open"][name]["action"] == "move/delete"}:
            raise Misuse("a submit of half a move")
        is_blocked = any(
            (have.get(name, 0) != self.head(name) and not self.is_deleted(name))
            or any(theirs["lock"] for _, theirs in self.others(name))
            for name in names
        )
        if self.server["rejects"] or is_blocked or not names:
            reason = self.server["rejects"] or "Some file(s) must be resolved or reverted."
            return self.error(
                f"{reason}\nSubmit failed -- fix problems then use 'p4 submit -c {number}'.", FAILED
            )
        for name in origins:
            self.depot[name].append(None)
            del have[name], self.workspace["open"][name]
        for name in set(names) - origins:
            self.depot.setdefault(name, []).append(read(self.local(name)).hex())
            have[name] = self.head(name)
            del self.workspace["open"][name]
            os.chmod(self.local(name), 0o444)
        self.server["log"].append(self.server["pending"].pop(number))
        return self.say(code="stat", submittedChange=number)


def serve(server, settings, arguments):
    server["calls"].append(arguments)
    command = Command(server, settings["P4USER"], settings["P4CLIENT"])
    try:
        if arguments[:1] != ["-G"] or arguments[1] not in OPTIONS:
            raise Misuse("an unknown command or global option")
        options, specs = parse(arguments[2:], OPTIONS[arguments[1]])
        if arguments[1] != "info" and command.user in server["expired"]:
            command.error("Your session has expired, please login again.", FAILED)
        else:
            getattr(command, arguments[1])(options, specs)
    except Misuse as misuse:
        server["misuses"].append(f"{arguments}: {misuse}")
        command.error(f"Usage: {misuse}", FAILED)
    return command.code


def main(arguments):
    settings = configuration()
    if arguments == ["set", "-q"]:
        print("\n".join(f"{name}={value}" for name, value in settings.items()))
        return 0
    server = marshal.loads(read(settings["P4PORT"]))
    if server["outage"] == "silent":
        time.sleep(600)
    if server["outage"]:
        print("Perforce client error:\n\tConnect to server failed; check $P4PORT.", file=sys.stderr)
        return 1
    code = serve(server, settings, arguments)
    with open(settings["P4PORT"], "wb") as stream:
        marshal.dump(server, stream)
    return code
