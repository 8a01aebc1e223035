#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>
    /// A world that the game steps from its frame loop. It never waits for a server, and raises its events inside
    /// <see cref="Update"/>, so handlers may touch the scene. Use it from one thread.
    /// </summary>
    public sealed partial class KbdWorld
    {
        // What doesn't fit into a step waits for the next.
        const int MaxCommands = 10000;
        const double MaxSeconds = 10;

        readonly KbdClient client;
        readonly List<Json> queued = new List<Json>();
        readonly Dictionary<string, Json> positions = new Dictionary<string, Json>();
        readonly Queue<Action> untold = new Queue<Action>();
        readonly Queue<Interlude> waiting = new Queue<Interlude>();
        double owed;
        long? follows; // The tick that the next step names.
        Step flight;
        Interlude interlude;
        Task interludeTask;

        /// <summary>The world's id.</summary>
        public string Id { get; }
        /// <summary>The tick of the last answer.</summary>
        public long Tick { get; private set; }
        /// <summary>Whether a step, a save or a restore awaits its answer.</summary>
        public bool IsBusy => flight != null || interlude != null;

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

        /// <summary>
        /// Call this each frame with the time that has passed. The library answers within the call.
        /// While a server's answer is on its way, time and commands gather for the next step.
        /// </summary>
        public void Update(double seconds)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds)) throw new ArgumentOutOfRangeException(nameof(seconds));
            owed += seconds;
            Tell();
            if (IsBusy) return;
            QueuePositions();
            if (owed == 0 && queued.Count == 0 && waiting.Count == 0) return;
            if (waiting.Count > 0 && waiting.Peek().Commands == 0) Begin(waiting.Dequeue());
            else Launch(Next());
            Tell();
        }

        /// <summary>
        /// Saves the world, with the commands that have been queued. Write the bytes into the game's save file.
        /// With a server, go on calling <see cref="Update"/> until the task is complete.
        /// </summary>
        public Task<byte[]> SaveAsync() => InTurn(() => client.SaveAsync(Id));

        /// <summary>
        /// Takes up a saved world in this one's place, after the commands that have been queued. No event of the old one comes
        /// once the task is complete. With a server, go on calling <see cref="Update"/> until then.
        /// </summary>
        public Task RestoreAsync(byte[] save) => InTurn(() => client.RestoreAsync(Id, save), world =>
        {
            (Tick, Axes) = ((long)world["tick"].Number, Axes.WithUp(world["up"].Text));
            (follows, owed) = (null, 0);
        });

        // InTurn makes a call between two steps, and completes its task inside Update.
        Task<T> InTurn<T>(Func<Task<T>> call, Action<T> then = null)
        {
            var result = new TaskCompletionSource<T>();
            Task<T> task = null;
            QueuePositions();
            waiting.Enqueue(new Interlude
            {
                Commands = queued.Count - waiting.Sum(earlier => earlier.Commands),
                Start = () => task = call(),
                End = () =>
                {
                    if (task.Status == TaskStatus.RanToCompletion) then?.Invoke(task.Result);
                    untold.Enqueue(() =>
                    {
                        if (task.Status == TaskStatus.RanToCompletion) result.SetResult(task.Result);
                        else result.SetException(task.Exception?.InnerException ?? new TaskCanceledException(task));
                    });
                },
            });
            while (!IsBusy && waiting.Count > 0) Update(0); // The library needs no further frame.
            return result.Task;
        }

        void Begin(Interlude next) => (interlude, interludeTask) = (next, next.Start());

        // Next takes what the next step has room for, up to any save or restore.
        Step Next()
        {
            var count = Math.Min(waiting.Count > 0 ? waiting.Peek().Commands : queued.Count, MaxCommands);
            var step = new Step { Commands = queued.GetRange(0, count), Seconds = Math.Min(owed, MaxSeconds) };
            queued.RemoveRange(0, count);
            owed -= step.Seconds;
            if (waiting.Count > 0) waiting.Peek().Commands -= count;
            return step;
        }

        void Launch(Step step) => (flight, step.Answer) = (step, client.StepAsync(Id, step.Seconds, step.Commands, step.Key, afterTick: follows));

        void QueuePositions()
        {
            if (positions.Count > 0) queued.Add(new Json { ["type"] = "locate", ["positions"] = Json.ListOf(positions.Values) });
            positions.Clear();
        }

        void Tell()
        {
            while (flight is { Answer: { IsCompleted: true } } && !Land(flight)) { }
            if (interlude != null && interludeTask.IsCompleted)
            {
                interlude.End();
                interlude = null;
            }
            while (untold.Count > 0) untold.Dequeue()(); // A handler that throws loses no later event.
        }

        // Land takes a step's answer. It gives false if it has sent the step again in another form.
        bool Land(Step step)
        {
            flight = null;
            try
            {
                var answer = step.Answer.GetAwaiter().GetResult();
                follows = Tick = (long)answer["tick"].Number;
                for (var i = 0; i < step.Commands.Count; i++) Answer(step.Commands[i], answer["results"][i]);
                foreach (var happening in answer["events"]) untold.Enqueue(() => Happened?.Invoke(happening));
                return true;
            }
            catch (KbdException e) when (follows != null && (e.Code == "stale" || e.Code == "expired" && !step.Resent && !e.WasRepeated))
            {
                follows = null; // Somebody else has stepped or replaced the world, and this step is surely still to be applied.
            }
            catch (KbdException e)
            {
                if (!DropMistyped(step, e))
                {
                    if (step.Resent = e.IsTransient) Launch(step);
                    if (Failed == null) throw;
                    untold.Enqueue(() => Failed?.Invoke(e));
                    return true;
                }
            }
            Launch(step);
            return false;
        }

        void Answer(Json command, Json result) => untold.Enqueue(() => Answered?.Invoke(command, result));

        // DropMistyped refuses a command that has a wrong field, so that it doesn't cost the rest of its step.
        bool DropMistyped(Step step, KbdException e)
        {
            var place = Regex.Match(e.Errors[0]["location"].Text ?? "", @"^body\.commands\[(\d{1,5})\]");
            if (e.Code != "invalid" || !place.Success || !int.TryParse(place.Groups[1].Value, out var i) || i >= step.Commands.Count) return false;
            Answer(step.Commands[i], new Json { ["ok"] = false, ["error"] = $"{e.Errors[0]["location"].Text}: {e.Errors[0]["message"].Text}" });
            step.Commands.RemoveAt(i);
            return true;
        }

        sealed class Step
        {
            public readonly string Key = Guid.NewGuid().ToString("N");
            public List<Json> Commands;
            public double Seconds;
            public bool Resent;
            public Task<Json> Answer;
        }

        // An Interlude is a save or a restore, which waits for so many of the queued commands.
        sealed class Interlude
        {
            public int Commands;
            public Func<Task> Start;
            public Action End;
        }
    }
}
