// Runs a baked world in the native library, and walks its characters. Put it on the root of a level that came from
// kbd export level, whose objects are named by their ids. It hasn't been run in Unity.
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Kbd;
using UnityEngine;

public sealed class KbdLevel : MonoBehaviour
{
    [Tooltip("From: kbd bake inn.yaml -o Assets/inn.json")]
    public TextAsset baked;
    public float speed = 1.4f;

    readonly Dictionary<string, Coroutine> steps = new Dictionary<string, Coroutine>();
    ILookup<string, Transform> things;
    KbdClient kbd;
    KbdWorld world;

    async void Start()
    {
        things = GetComponentsInChildren<Transform>().ToLookup(thing => thing.name);
        kbd = KbdClient.InProcess();
        world = await kbd.StartWorldAsync("inn", baked.text);
        world.Happened += OnEvent;
        world.Delegate();
    }

    void Update() => world?.Update(Time.deltaTime);

    void OnDestroy() => kbd?.Dispose();

    void OnEvent(Json e)
    {
        if (!(e["step"].Text is string step)) return;
        if (e["type"].Text != "cancelled") steps[step] = StartCoroutine(CarryOut(step, e));
        else if (steps.Remove(step, out var running)) StopCoroutine(running);
    }

    IEnumerator CarryOut(string step, Json e)
    {
        var id = e["actor"].Text;
        if (e["type"].Text == "walking" && things[id].FirstOrDefault() is Transform actor)
        {
            foreach (Vector3 point in e["waypoints"].Append(e["at"]).Select(world.ToGame))
            {
                while (actor.position != point)
                {
                    actor.position = Vector3.MoveTowards(actor.position, point, speed * Time.deltaTime);
                    world.Locate(id, actor.position);
                    yield return null;
                }
            }
        }
        yield return new WaitForSeconds((float)e["seconds"].Number); // Play e["animation"] meanwhile.
        steps.Remove(step);
        world.Done(step);
    }
}
