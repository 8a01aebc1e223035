#nullable disable

namespace Kbd
{
    // The common commands.
    public sealed partial class KbdWorld
    {
        /// <summary>Has the game carry out an actor's steps, or everyone's. A report may be so many seconds overdue.</summary>
        public void Delegate(string actor = null, double seconds = 30) => Send(new Json { ["type"] = "delegate", ["actor"] = actor, ["seconds"] = seconds });
        /// <summary>Reports that a step was carried out. A late or repeated report does no harm.</summary>
        public void Done(string step) => Send(new Json { ["type"] = "done", ["step"] = step });
        /// <summary>Reports that a step couldn't be carried out, so that its agent tries another way.</summary>
        public void Fail(string step, string message = null) => Send(new Json { ["type"] = "fail", ["step"] = step, ["message"] = message });
        /// <summary>Has an actor walk up to a target and act.</summary>
        public void Perform(string actor, string action, string target, string with = null) =>
            Send(new Json { ["type"] = "perform", ["actor"] = actor, ["action"] = action, ["target"] = target, ["with"] = with });
        /// <summary>Has an actor plan and act until a goal is met.</summary>
        public void Pursue(string actor, string goal) => Send(new Json { ["type"] = "pursue", ["actor"] = actor, ["goal"] = goal });
        /// <summary>Places an asset by its name, in the world's own axes. The library knows only those that the world was baked with.</summary>
        public void Spawn(string id, string asset, double x, double y, double z) => Spawn(id, asset, Json.List(x, y, z));
        /// <summary>Places an asset at a point in the game's axes.</summary>
        public void Spawn(string id, string asset, KbdPoint at) => Spawn(id, asset, Axes.ToKbd(at));
        void Spawn(string id, string asset, Json at) => Send(new Json { ["type"] = "spawn", ["id"] = id, ["asset"] = asset, ["at"] = at });
        /// <summary>Gives a character another role: that of an asset, or else a class.</summary>
        public void Transform(string id, string asset = null, string className = null) =>
            Send(new Json { ["type"] = "transform", ["id"] = id, ["asset"] = asset, ["class"] = className });
        /// <summary>Gives one character a goal, or takes it away.</summary>
        public void SetGoal(string actor, string goal, bool has = true) =>
            Send(new Json { ["type"] = has ? "add_goal" : "remove_goal", ["actor"] = actor, ["goal"] = goal });
        /// <summary>Makes or ends a relation, such as owns.</summary>
        public void Relate(string id, string relation, string target, bool holds = true) =>
            Send(new Json { ["type"] = holds ? "relate" : "unrelate", ["id"] = id, ["relation"] = relation, ["target"] = target });
        /// <summary>Changes an attribute, such as allegiance.</summary>
        public void Set(string id, string attribute, Json value) =>
            Send(new Json { ["type"] = "set", ["id"] = id, ["attributes"] = new Json { [attribute] = value } });
        /// <summary>Changes an attribute that kbd export code has given a type.</summary>
        public void Set<T>(string id, KbdAttribute<T> attribute, T value) => Set(id, attribute.Name, attribute.Write(value));
        /// <summary>Says where the game has an instance, in the world's own axes. Positions go in a batch, and only the latest of each.</summary>
        public void Locate(string id, double x, double y, double z, string space = null) => Locate(id, Json.List(x, y, z), space);
        /// <summary>Says where the game has an instance, in the game's axes.</summary>
        public void Locate(string id, KbdPoint at, string space = null) => Locate(id, Axes.ToKbd(at), space);
        void Locate(string id, Json at, string space) => positions[id] = new Json { ["id"] = id, ["at"] = at, ["in"] = space };
    }
}
