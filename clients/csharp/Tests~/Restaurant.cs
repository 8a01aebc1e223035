// A game without graphics that runs the restaurant and carries out its characters' steps. It is
// careless on purpose: it makes every report twice, and sits on one step until kbd gives up on it.
//
//     Restaurant baked.json
//     Restaurant restaurant.yaml PATH_OF_KBD
//     Restaurant restaurant.yaml URL KEY
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Kbd;

sealed class Restaurant
{
    const string Id = "café/№ 1 🍰";
    const double Frame = 0.1, Speed = 1.4;
    const int Frames = 900;

    sealed class Chore
    {
        public string Step;
        public double[] Destination; // Null for an animation.
        public double SecondsLeft;
    }

    readonly KbdWorld world;
    readonly Dictionary<string, double[]> places = new Dictionary<string, double[]>();
    readonly Dictionary<string, Chore> chores = new Dictionary<string, Chore>();
    readonly List<string> toRepeat = new List<string>(), deeds = new List<string>();
    string withheld;
    int reports, repeated, late, skipped;

    Restaurant(KbdWorld world, Json instances)
    {
        this.world = world;
        foreach (var instance in instances) places[instance["id"].Text] = Point(instance["at"]);
        world.Happened += OnEvent;
        world.Answered += (command, result) =>
        {
            Expect(result["ok"].Bool, $"{command} was refused: {result}");
            skipped += command["type"].Text == "done" ? result["skipped"].Count : 0;
        };
        world.Delegate(seconds: 3);
    }

    static double[] Point(Json at) => new[] { at[0].Number, at[1].Number, at[2].Number };

    void OnEvent(Json e)
    {
        string actor = e["actor"].Text, step = e["step"].Text;
        switch (e["type"].Text)
        {
            case "walking" when withheld == null:
                withheld = step;
                break;
            case "walking":
                chores[actor] = new Chore { Step = step, Destination = Point(e["at"]) };
                break;
            case "started" when step != null:
                chores[actor] = new Chore { Step = step, SecondsLeft = e["seconds"].Number };
                break;
            case "cancelled" when step == withheld:
                world.Done(step);
                late++;
                break;
            case "cancelled" when chores.TryGetValue(actor, out var chore) && chore.Step == step:
                chores.Remove(actor);
                break;
            case "performed":
                deeds.Add($"{actor} {e["action"].Text} {e["target"].Text}");
                break;
        }
    }

    void Update()
    {
        toRepeat.ForEach(world.Done);
        repeated += toRepeat.Count;
        toRepeat.Clear();
        foreach (var actor in chores.Keys.OrderBy(id => id, StringComparer.Ordinal).ToList())
        {
            var chore = chores[actor];
            if (chore.Destination != null ? !Walk(actor, chore.Destination) : (chore.SecondsLeft -= Frame) > 0) continue;
            chores.Remove(actor);
            world.Done(chore.Step);
            toRepeat.Add(chore.Step);
            reports++;
        }
        world.Update(Frame);
    }

    // Walk moves an actor for one frame, and tells whether it has arrived.
    bool Walk(string actor, double[] to)
    {
        var from = places[actor];
        var share = Math.Min(1, Speed * Frame / Math.Sqrt(from.Zip(to, (a, b) => (a - b) * (a - b)).Sum()));
        var at = places[actor] = from.Zip(to, (a, b) => a + (b - a) * share).ToArray();
        world.Locate(actor, at[0], at[1], at[2]);
        return share == 1;
    }

    static async Task Main(string[] args)
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone(); // As on a German player's machine.
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = commas;

        // The server is never disposed of: it has to notice by itself that the game has ended.
        using var kbd = args.Length == 1 ? KbdClient.InProcess()
            : args.Length == 2 ? (await KbdServer.StartAsync(args[1], log: Console.Error.WriteLine)).Client : new KbdClient(args[1], args[2]);
        Expect((await kbd.PutWorldAsync(Id, File.ReadAllText(args[0]), ulong.MaxValue))["id"].Text == Id, "the id has changed");
        var everything = await kbd.AskAsync(Id, new[] { new Json { ["instances"] = new Json() } });
        var game = new Restaurant(await kbd.OpenWorldAsync(Id), everything[0]["instances"]);
        for (var frame = 0; frame < Frames; frame++)
        {
            game.Update();
            // A real game would draw meanwhile. This one runs as fast as the answers come.
            for (; game.world.IsBusy; game.world.Update(0)) Thread.Sleep(1);
        }
        await TryTheRest(kbd);
        if (args.Length > 1) await TryWhatNeedsAServer(kbd);
        else await TryTheLibrary(kbd);
        Console.WriteLine(new Json
        {
            ["frames"] = Frames, ["tick"] = game.world.Tick, ["deeds"] = Json.ListOf(game.deeds.Select(deed => (Json)deed)),
            ["reports"] = game.reports, ["repeated"] = game.repeated, ["late"] = game.late, ["skipped"] = game.skipped,
        });
    }

    static async Task TryTheRest(KbdClient kbd)
    {
        await kbd.RestoreAsync("copy", await kbd.SaveAsync(Id));
        Expect((await kbd.GetWorldAsync("copy"))["seed"].Text == "18446744073709551615", "the save has lost its seed");
        Expect((await kbd.InstanceAsync("copy", "customer"))["attributes"]["seated"].Bool, "the save has lost the customer's seat");
        Expect((await kbd.PlanAsync("copy", "waitress", "holds(actor, vase)"))["found"].Bool, "there is no plan to take the vase");

        try
        {
            await kbd.PutWorldAsync("copy", "kbd: 1\ninstances: {x: {class: nothing}}\n");
            Expect(false, "a broken world was taken");
        }
        catch (KbdException e)
        {
            Expect(e.Code == "invalid" && e.Errors[0]["location"].Text.Contains(":2:"), e.Message);
        }
        CheckSaving(await kbd.OpenWorldAsync("copy"), kbd);
        CheckJson();
        CheckAxes();
    }

    static void CheckSaving(KbdWorld world, KbdClient kbd)
    {
        T Finish<T>(T task) where T : Task
        {
            for (; !task.IsCompleted; Thread.Sleep(1)) world.Update(0);
            task.Wait();
            return task;
        }
        var (start, refused) = (world.Tick, 0);
        world.Answered += (_, result) => refused += result["ok"].Bool ? 0 : 1;
        world.Send(new Json { ["type"] = "done", ["step"] = 1 });
        world.Set("customer", "hunger", 77);
        var save = Finish(world.SaveAsync()).Result;
        world.Update(5);
        world.Send(new Json { ["type"] = "remove", ["id"] = "customer" });
        var restoring = world.RestoreAsync(save);
        world.Set("customer", "thirst", 66);
        Finish(restoring);
        Finish(world.SaveAsync());
        var customer = kbd.InstanceAsync(world.Id, "customer").Result["attributes"];
        Expect(refused == 1 && world.Tick == start && customer["hunger"].Number == 77 && customer["thirst"].Number == 66, $"{refused} refused, tick {world.Tick}, {customer}");
    }

    static async Task TryWhatNeedsAServer(KbdClient kbd)
    {
        const string odd = "Chair \"1\" \\ \t é 🍰";
        var suggestion = (await kbd.SuggestAsync(new[] { odd }))[0];
        Expect(suggestion["name"].Text == odd, $"the name came back as {suggestion["name"]}");

        var log = await kbd.EventsAsync(Id, "0");
        Expect(log["events"].Count > 0 && (await kbd.EventsAsync(Id, log["cursor"].Text, wait: 0.05))["events"].Count == 0, "the log is wrong");
    }

    static async Task TryTheLibrary(KbdClient kbd)
    {
        // The collector stops threads with signals, which Go mustn't have broken: in a call or outside one.
        var collector = new Thread(() => { for (var i = 0; i < 100; i++) GC.Collect(); });
        for (collector.Start(); collector.IsAlive; await kbd.InstanceAsync("copy", "customer"))
            for (double i = 0, sum = 0; i < 100000 && sum >= 0; i++) sum += Math.Sqrt(i);

        var world = await kbd.OpenWorldAsync("copy");
        var before = world.Tick;
        world.Locate("waitress", new KbdPoint(1, 0, 2));
        world.Update(1);
        Expect(!world.IsBusy && world.Tick == before + 10, "the library didn't answer within Update");
        world.Locate("waitress", new KbdPoint(1, 0, 2));
        world.Update(0);
        var at = (await kbd.InstanceAsync("copy", "waitress"))["at"];
        Expect(at.ToString() == "[1,-2,0]" && world.ToGame(at).Z == 2, $"in a world whose z is up, the waitress is at {at}");

        kbd.Dispose();
        string code = null;
        world.Failed += e => code = e.Code;
        world.Update(1);
        Expect(code == "expired", "a closed library gave " + code);
    }

    static void CheckAxes()
    {
        static string Text(KbdPoint p) => Json.List(p.X, p.Y, p.Z).ToString();
        foreach (var (up, point, angles) in new[] { ("y", "[-1,2,3]", "[1,-2,-3]"), ("z", "[-1,3,-2]", "[1,-3,2]") })
        {
            var (unity, given) = (new KbdAxes(up, mirrorX: true), Json.List(1, 2, 3));
            Expect(Text(unity.ToGame(given)) == point && Text(unity.AnglesToGame(given)) == angles, "Unity gets another point");
            Expect(unity.ToKbd(unity.ToGame(given)).ToString() == "[1,2,3]", "a point doesn't come back from Unity");
        }
    }

    // CheckJson damages a document at random. Each result must be refused, or read and written the same way twice.
    static void CheckJson()
    {
        const string whole = "{\"a\":[1.5,-2,true,null,{},[]],\"b\":\"\\u0001\\\"\\\\é\"}";
        Expect(Json.Parse(whole).ToString() == whole && Json.Parse("\"\\ud83c\\udf70\\n\"").Text == "🍰\n", "JSON has changed on its way through");
        var random = new Random(1);
        for (var i = 0; i < 2000; i++)
        {
            var text = i == 0 ? new string('[', 100000) : whole.Remove(random.Next(whole.Length - 2), random.Next(3));
            text = text.Insert(random.Next(text.Length), whole[random.Next(whole.Length)].ToString());
            string written;
            try { written = Json.Parse(text).ToString(); }
            catch (FormatException) { continue; }
            Expect(Json.Parse(written).ToString() == written, text);
        }
    }

    static void Expect(bool holds, string otherwise)
    {
        if (!holds) throw new InvalidOperationException(otherwise);
    }
}
