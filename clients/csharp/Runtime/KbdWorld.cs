#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>
    /// A world that the game steps from its frame loop. It never waits for a server, and raises its events inside
    /// <see cref="Update"/>, so handlers may touch the scene. Use it from one thread.
    /// </summary>
    public sealed class KbdWorld
    {
        // What doesn't fit into a step waits for the next.
        const int MostCommands = 10000;
        const double MostSeconds = 10;

        readonly KbdClient client;
        readonly List<Json> queued = new List<Json>();
        readonly Dictionary<string, Json> positions = new Dictionary<string, Json>();
        readonly Queue<Action> untold = new Queue<Action>();
        double owed, sentSeconds;
        List<Json> sent;
        string sentKey;
        long? follows; // The tick that the step under way names.
        bool resent;
        Task<Json> flight;

        /// <summary>The world's id.</summary>
        public string Id { get; }
        /// <summary>The tick of the last answer.</summary>
        public long Tick { get; private set; }
        /// <summary>Whether a step awaits its answer.</summary>
        public bool IsBusy => flight != null;

        /// <summary>An event, in order.</summary>
        public event Action<Json> Happened;
        /// <summary>A command and its result, which has ok, and error if it was refused.</summary>
        public event Action<Json, Json> Answered;
        /// <summary>A step failed. After a transient failure the same step is sent again; after any other it is dropped. With no handler, Update throws.</summary>
        public event Action<KbdException> Failed;

        /// <summary>How the world's points lie in the game. In Unity, they are at first those of a level that came through glTF.</summary>
        public KbdAxes Axes { get; set; }

        /// <summary>Takes hold of a world that is there, and whose y points up. <see cref="KbdClient.OpenWorldAsync"/> asks which axis does.</summary>
        public KbdWorld(KbdClient client, string id) => (this.client, Id, Axes) = (client, id, KbdAxes.OfThisEngine("y"));

        internal KbdWorld(KbdClient client, Json world) : this(client, world["id"].Text) =>
            (Tick, Axes) = ((long)world["tick"].Number, KbdAxes.OfThisEngine(world["up"].Text));

        /// <summary>Turns a point of an event or an instance into the game's axes.</summary>
        public KbdPoint ToGame(Json point) => Axes.ToGame(point);

        /// <summary>Queues any command for the next step.</summary>
        public void Send(Json command)
        {
            QueuePositions(); // An actor has to be there before it is reported to have arrived.
            queued.Add(Json.Parse(command.ToString())); // What JSON can't hold throws here, at its cause.
        }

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
        public void Locate(string id, double x, double y, double z) => positions[id] = new Json { ["id"] = id, ["at"] = Json.List(x, y, z) };
        /// <summary>Says where the game has an instance, in the game's axes.</summary>
        public void Locate(string id, KbdPoint at) => positions[id] = new Json { ["id"] = id, ["at"] = Axes.ToKbd(at) };

        /// <summary>
        /// Call this each frame with the time that has passed. The library answers within the call.
        /// While a server's answer is on its way, time and commands gather for the next step.
        /// </summary>
        public void Update(double seconds)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds)) throw new ArgumentOutOfRangeException(nameof(seconds));
            owed += seconds;
            Tell();
            if (flight != null) return;
            QueuePositions();
            if (owed == 0 && queued.Count == 0) return;
            sent = queued.GetRange(0, Math.Min(queued.Count, MostCommands));
            queued.RemoveRange(0, sent.Count);
            owed -= sentSeconds = Math.Min(owed, MostSeconds);
            (sentKey, resent) = (Guid.NewGuid().ToString("N"), false);
            Launch();
            Tell();
        }

        void Tell()
        {
            if (flight is { IsCompleted: true }) Land();
            while (untold.Count > 0) untold.Dequeue()(); // A handler that throws loses no later event.
        }

        void Launch() => flight = client.StepAsync(Id, sentSeconds, sent, sentKey, afterTick: follows);

        void QueuePositions()
        {
            if (positions.Count > 0) queued.Add(new Json { ["type"] = "locate", ["positions"] = Json.ListOf(positions.Values) });
            positions.Clear();
        }

        void Land()
        {
            var landed = flight;
            flight = null;
            try
            {
                var answer = landed.GetAwaiter().GetResult();
                follows = Tick = (long)answer["tick"].Number;
                foreach (var tell in sent.Zip(answer["results"], (command, result) => (Action)(() => Answered?.Invoke(command, result)))) untold.Enqueue(tell);
                foreach (var happening in answer["events"]) untold.Enqueue(() => Happened?.Invoke(happening));
            }
            catch (KbdException e) when (follows != null && (e.Code == "stale" || e.Code == "expired" && !resent && !e.WasRepeated))
            {
                follows = null; // Somebody else has stepped or replaced the world, and this step is surely still to be applied.
                Launch();
                if (flight.IsCompleted) Land();
            }
            catch (KbdException e)
            {
                if (resent = e.IsTransient) Launch();
                if (Failed == null) throw;
                Failed(e);
            }
        }
    }
}
